package queries

import (
	"context"

	"linkledger/audit"
	"linkledger/domain"
)

// caseHistory gives a link's latest events, oldest first: up to maxHistory of them, within maxBytes. Before those come
// any earlier events that made its standing or appealed blocks, so that no flood of changes can hide a block.
func (s *Service) caseHistory(
	ctx context.Context, caller domain.Caller, link domain.Link, maxBytes int,
) ([]audit.Entry, error) {
	visible := s.viewer(caller).linkVisibility(ctx, link)
	end := link.Revision + 1
	span := audit.Span{Code: link.Code, Start: max(0, end-maxHistory), End: end, MaxBytes: maxBytes}
	latest, err := s.audit.LastEntries(ctx, span, visible)
	if err != nil || len(latest) == 0 {
		return nil, err
	}
	var blocks []audit.Entry
	for _, revision := range link.BlockTrail.Revisions(link.BlocksAtIssue()) {
		if revision >= latest[0].Revision {
			break
		}
		only := audit.Span{Code: link.Code, Start: revision, End: revision + 1}
		block, err := s.audit.FirstEntries(ctx, only, visible)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, block...)
	}
	return append(blocks, latest...), nil
}

package queries

import (
	"context"
	"strconv"

	"linkledger/audit"
	"linkledger/domain"
)

// maxHistoryBytes bounds the stored size of the events in one page of a history. A thousand ordinary ones fit.
const maxHistoryBytes = 1 << 20

// History gives a page of a link's events, oldest first. A page of large events is shorter than its limit.
func (s *Service) History(
	ctx context.Context, caller domain.Caller, code domain.Code, paging Paging,
) (Page[audit.Entry], error) {
	start, err := paging.offset()
	if err != nil {
		return Page[audit.Entry]{}, err
	}
	link, visible, err := s.readLink(ctx, caller, code)
	if err != nil {
		return Page[audit.Entry]{}, err
	}
	// Later events are left out, since one of them may be a purge that visible does not heed.
	end := min(domain.Revision(start+paging.Limit), link.Revision+1)
	span := audit.Span{Code: code, Start: domain.Revision(start), End: end, MaxBytes: maxHistoryBytes}
	var page Page[audit.Entry]
	page.Items, err = s.audit.FirstEntries(ctx, span, visible)
	if next := start + len(page.Items); err == nil && next <= int(link.Revision) {
		page.Next = strconv.Itoa(next)
	}
	return page, err
}

// HistoryBefore gives the latest limit of a link's events that come before a revision, oldest first.
// If they are large, it gives fewer.
func (s *Service) HistoryBefore(
	ctx context.Context, caller domain.Caller, code domain.Code, end domain.Revision, limit int,
) ([]audit.Entry, error) {
	link, visible, err := s.readLink(ctx, caller, code)
	if err != nil {
		return nil, err
	}
	start := max(0, end-domain.Revision(limit))
	span := audit.Span{Code: code, Start: start, End: min(end, link.Revision+1), MaxBytes: maxHistoryBytes}
	return s.audit.LastEntries(ctx, span, visible)
}

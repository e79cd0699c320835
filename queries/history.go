package queries

import (
	"context"
	"strconv"

	"linkledger/audit"
	"linkledger/domain"
)

// History gives a page of a link's events, oldest first.
func (s *Service) History(
	ctx context.Context, caller domain.Caller, code domain.Code, paging Paging,
) (Page[audit.Entry], error) {
	start, err := paging.offset()
	if err != nil {
		return Page[audit.Entry]{}, err
	}
	history, visible, err := s.readHistory(ctx, caller, code)
	if err != nil {
		return Page[audit.Entry]{}, err
	}
	var page Page[audit.Entry]
	end := start + paging.Limit
	if end <= int(history.Link.Revision) {
		page.Next = strconv.Itoa(end)
	}
	page.Items, err = s.audit.Entries(ctx, history, domain.Revision(start), domain.Revision(end), visible)
	return page, err
}

// HistoryBefore gives the latest limit of a link's events that come before a revision, oldest first.
func (s *Service) HistoryBefore(
	ctx context.Context, caller domain.Caller, code domain.Code, end domain.Revision, limit int,
) ([]audit.Entry, error) {
	history, visible, err := s.readHistory(ctx, caller, code)
	if err != nil {
		return nil, err
	}
	return s.audit.Entries(ctx, history, max(0, end-domain.Revision(limit)), end, visible)
}

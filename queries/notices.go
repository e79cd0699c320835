package queries

import (
	"context"

	"linkledger/domain"
)

// Notices lists what moderators did about the caller's own links, newest first. A suspended owner may read them too.
func (s *Service) Notices(ctx context.Context, caller domain.Caller, paging Paging) (Page[domain.Notice], error) {
	if err := caller.MayReadNotices(); err != nil {
		return Page[domain.Notice]{}, err
	}
	page, err := s.config.Dashboard.Notices(ctx, caller.Account, paging.Cursor, paging.Limit)
	return Page[domain.Notice](page), err
}

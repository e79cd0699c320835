package queries

import (
	"cmp"
	"context"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// Notices lists what moderators did about the links of the caller, or of a team of theirs, newest first.
// A suspended owner may read them too.
func (s *Service) Notices(
	ctx context.Context, caller domain.Caller, ownerText string, paging Paging,
) (Page[domain.Notice], error) {
	if err := caller.MayReadNotices(); err != nil {
		return Page[domain.Notice]{}, err
	}
	owner, err := s.FindOwner(ctx, caller, "owner", cmp.Or(ownerText, "me"))
	if err != nil {
		return Page[domain.Notice]{}, err
	}
	if _, visible := visibleOwner(caller, owner); !visible {
		return Page[domain.Notice]{}, dashboard.CheckCursor(paging.Cursor)
	}
	page, err := s.config.Dashboard.Notices(ctx, owner, paging.Cursor, paging.Limit)
	return Page[domain.Notice](page), err
}

package queries

import (
	"context"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// A TagCount says how many links have a tag, purged ones aside.
type TagCount = dashboard.TagCount

// Tags lists the tags of the links that Links would give for an owner, who may be empty.
func (s *Service) Tags(
	ctx context.Context, caller domain.Caller, ownerText string, paging Paging,
) (Page[TagCount], error) {
	if err := caller.MayReadLinks(); err != nil {
		return Page[TagCount]{}, err
	}
	wanted, err := s.parseOwner(ctx, caller, "owner", ownerText)
	owner, visible := visibleOwner(caller, wanted)
	if err != nil || !visible {
		return Page[TagCount]{}, err
	}
	page, err := s.config.Dashboard.Tags(ctx, owner, paging.Cursor, paging.Limit)
	return Page[TagCount](page), err
}

package queries

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Rules lists the blocklist, oldest first. With no limit, it gives all of it.
func (s *Service) Rules(ctx context.Context, caller domain.Caller, paging Paging) (Page[domain.Rule], error) {
	if err := caller.MayReview(); err != nil {
		return Page[domain.Rule]{}, err
	}
	rules, err := eventstore.Load[domain.Rules](ctx, s.config.Log, eventstore.RuleStream)
	if err != nil {
		return Page[domain.Rule]{}, err
	}
	return pageOf(rules.List, paging)
}

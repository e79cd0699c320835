package queries

import (
	"context"

	"linkledger/domain"
)

// A Quota knows each tier's limits, and how much of them an account has used.
type Quota interface {
	Allowance(ctx context.Context, caller domain.Caller) (domain.Allowance, error)
}

// Allowance gives the caller's totals, and their limits.
func (s *Service) Allowance(ctx context.Context, caller domain.Caller) (domain.Allowance, error) {
	if err := caller.MayCreate(); err != nil {
		return domain.Allowance{}, err
	}
	if s.config.Quota == nil {
		return domain.Allowance{Tier: caller.Tier}, nil
	}
	return s.config.Quota.Allowance(ctx, caller)
}

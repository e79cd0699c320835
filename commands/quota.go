package commands

import (
	"context"

	"linkledger/domain"
)

// A Quota refuses a create that is past the caller's limits.
type Quota interface {
	Admit(ctx context.Context, caller domain.Caller, alias bool) error
	Allowance(ctx context.Context, caller domain.Caller) (domain.Allowance, error)
}

// Allowance gives the caller's totals, and their limits.
func (s *Service) Allowance(ctx context.Context, caller domain.Caller) (domain.Allowance, error) {
	if err := caller.MayCreate(); err != nil || s.config.Quota == nil {
		return domain.Allowance{Tier: caller.Tier}, err
	}
	return s.config.Quota.Allowance(ctx, caller)
}

func (s *Service) admit(ctx context.Context, caller domain.Caller, wanted domain.NewLink) error {
	if s.config.Quota == nil {
		return nil
	}
	return s.config.Quota.Admit(ctx, caller, wanted.Alias != "")
}

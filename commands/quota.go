package commands

import (
	"context"

	"linkledger/domain"
)

// A Quota refuses a create that is past the caller's limits.
type Quota interface {
	Admit(ctx context.Context, caller domain.Caller, alias bool) error
}

func (s *Service) admit(ctx context.Context, caller domain.Caller, wanted domain.NewLink) error {
	if s.config.Quota == nil {
		return nil
	}
	return s.config.Quota.Admit(ctx, caller, wanted.Alias != "")
}

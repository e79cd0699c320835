package commands

import (
	"context"

	"linkledger/domain"
)

// Suspend stops an account from making or changing links. It can still read them and appeal.
func (s *Service) Suspend(
	ctx context.Context, key domain.APIKey, id domain.AccountID, reason string,
) (domain.Account, error) {
	return s.changeAccountAs(ctx, key, domain.Caller.MayModerate, id, reason, domain.Account.Suspend)
}

// Reinstate ends a suspension.
func (s *Service) Reinstate(
	ctx context.Context, key domain.APIKey, id domain.AccountID, reason string,
) (domain.Account, error) {
	return s.changeAccountAs(ctx, key, domain.Caller.MayModerate, id, reason, domain.Account.Reinstate)
}

package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

// Deactivate ends an account's keys, sessions and sign-ins, and gives its links away if the input says to whom.
func (s *Service) Deactivate(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, input wire.Deactivate,
) (domain.Account, error) {
	deactivate := func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		if input.To == "" {
			return account.Deactivate("", reason)
		}
		heir, err := s.parseHeir(ctx, input.To)
		if err != nil {
			return nil, err
		}
		return account.Deactivate(heir, reason)
	}
	account, err := s.changeAccountAsAdmin(ctx, adminKey, id, input.Reason, deactivate)
	return s.helpTransfer(ctx, account), err
}

// Reactivate lets an account sign in, and be given keys, again.
func (s *Service) Reactivate(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, reason string,
) (domain.Account, error) {
	return s.changeAccountAsAdmin(ctx, adminKey, id, reason, domain.Account.Reactivate)
}

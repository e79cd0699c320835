package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

// CreateAccount opens an account with its first key. A repeated request gets the account, and an empty key.
func (s *Service) CreateAccount(
	ctx context.Context, adminKey domain.APIKey, input wire.CreateAccount,
) (domain.Account, domain.APIKey, error) {
	id := domain.AccountID(newID(ctx, "account", 8))
	keyID := newKeyID(ctx)
	key := newSecret(id, keyID)
	create := func(_ domain.Account, reason domain.Reason) ([]domain.Event, error) {
		var faults fieldErrors
		created := domain.AccountCreated{AccountID: id, Reason: reason, Profile: domain.Profile{
			Name:  parse(&faults, domain.ParseAccountName, input.Name),
			Roles: parse(&faults, domain.ParseRoles, input.Roles),
			Tier:  parse(&faults, domain.ParseTier, input.Tier),
		}}
		return []domain.Event{created, domain.KeyAdded{KeyID: keyID, Hash: key.Hash()}}, faults.err
	}
	account, err := s.changeAccountAsAdmin(ctx, adminKey, id, input.Reason, create)
	return account, ifRecorded(account, key), err
}

// EditAccount changes an account's name, roles or tier.
func (s *Service) EditAccount(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, input wire.EditAccount,
) (domain.Account, error) {
	edit := func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		var faults fieldErrors
		profile := account.Profile
		if input.Name.Given {
			profile.Name = parse(&faults, domain.ParseAccountName, input.Name.Value)
		}
		if input.Roles.Given {
			profile.Roles = parse(&faults, domain.ParseRoles, input.Roles.Value)
		}
		if input.Tier.Given {
			profile.Tier = parse(&faults, domain.ParseTier, input.Tier.Value)
		}
		if faults.err != nil {
			return nil, faults.err
		}
		return account.Change(profile, reason)
	}
	return s.changeAccountAsAdmin(ctx, adminKey, id, input.Reason, edit)
}

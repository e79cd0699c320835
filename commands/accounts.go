package commands

import (
	"context"

	"linkledger/domain"
)

// CreateAccount asks for an account.
type CreateAccount struct {
	Name   string
	Roles  []string
	Tier   string
	Reason string
}

// EditAccount changes the parts of an account that are not nil.
type EditAccount struct {
	Name   *string
	Roles  *[]string
	Tier   *string
	Reason string
}

// CreateAccount opens an account with its first key. A repeated request gets the account, and an empty key.
func (s *Service) CreateAccount(
	ctx context.Context, adminKey domain.APIKey, input CreateAccount,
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
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, input EditAccount,
) (domain.Account, error) {
	edit := func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		var faults fieldErrors
		profile := account.Profile
		if input.Name != nil {
			profile.Name = parse(&faults, domain.ParseAccountName, *input.Name)
		}
		if input.Roles != nil {
			profile.Roles = parse(&faults, domain.ParseRoles, *input.Roles)
		}
		if input.Tier != nil {
			profile.Tier = parse(&faults, domain.ParseTier, *input.Tier)
		}
		if faults.err != nil {
			return nil, faults.err
		}
		return account.Change(profile, reason)
	}
	return s.changeAccountAsAdmin(ctx, adminKey, id, input.Reason, edit)
}

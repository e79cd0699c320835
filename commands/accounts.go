package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Account and key commands take the caller's key itself, and check it against
// the log: a revoked key must not be able to make another while a cache still knows it.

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

// CreateAccount opens an account with its first key.
func (s *Service) CreateAccount(ctx context.Context, adminKey domain.APIKey, input CreateAccount) (domain.Account, domain.APIKey, error) {
	id := domain.AccountID(randomHex(8))
	var key domain.APIKey
	account, err := s.administer(ctx, adminKey, id, input.Reason, func(_ domain.Account, reason domain.Reason) ([]domain.Event, error) {
		var faults fieldErrors
		created := domain.AccountCreated{AccountID: id, Reason: reason, Profile: domain.Profile{
			Name:  parse(&faults, domain.ParseAccountName, input.Name),
			Roles: parse(&faults, domain.ParseRoles, input.Roles),
			Tier:  parse(&faults, domain.ParseTier, input.Tier),
		}}
		var added domain.KeyAdded
		key, added = newKey(id, "", "")
		return []domain.Event{created, added}, faults.err
	})
	return account, key, err
}

// EditAccount changes an account's name, roles or tier.
func (s *Service) EditAccount(ctx context.Context, adminKey domain.APIKey, id domain.AccountID, input EditAccount) (domain.Account, error) {
	return s.administer(ctx, adminKey, id, input.Reason, func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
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
	})
}

// administer runs an admin's command on an account.
func (s *Service) administer(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, reasonText string,
	decide func(domain.Account, domain.Reason) ([]domain.Event, error),
) (domain.Account, error) {
	return s.actOnAccount(ctx, adminKey, domain.RoleAdmin, id, reasonText,
		func(account domain.Account, _ domain.Caller, reason domain.Reason) ([]domain.Event, error) {
			return decide(account, reason)
		})
}

func (s *Service) actOnAccount(
	ctx context.Context, key domain.APIKey, role domain.Role, id domain.AccountID, reasonText string,
	decide func(domain.Account, domain.Caller, domain.Reason) ([]domain.Event, error),
) (domain.Account, error) {
	caller, err := s.authenticateFromLog(ctx, key)
	if err != nil {
		return domain.Account{}, err
	}
	_, reason, err := permit(caller, role, reasonText)
	if err != nil {
		return domain.Account{}, err
	}
	return s.changeAccount(ctx, caller.Actor(), id, func(account domain.Account) ([]domain.Event, error) { return decide(account, caller, reason) })
}

func (s *Service) changeAccount(ctx context.Context, actor domain.Actor, id domain.AccountID, decide func(domain.Account) ([]domain.Event, error)) (domain.Account, error) {
	op := newOperation(actor)
	return retryConflicts(ctx, func() (domain.Account, error) {
		account, err := eventstore.LoadAccount(ctx, s.store, id)
		if err != nil {
			return domain.Account{}, err
		}
		events, err := decide(account)
		if err != nil {
			return domain.Account{}, err
		}
		after := eventstore.NoStream
		if account.Exists() {
			after = account.Revision
		}
		return record(ctx, s, op, account, write{stream: eventstore.AccountStream(id), after: after, at: s.now(account.UpdatedAt), events: events})
	})
}

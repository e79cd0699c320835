package commands

import (
	"context"
	"time"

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

// CreateAccount opens an account with its first key. A repeated request gets the account, and an empty key.
func (s *Service) CreateAccount(
	ctx context.Context, adminKey domain.APIKey, input CreateAccount,
) (domain.Account, domain.APIKey, error) {
	id := domain.AccountID(newID(ctx, "account", 8))
	keyID := newKeyID(ctx)
	key := newSecret(id, keyID)
	account, err := s.administer(
		ctx,
		adminKey,
		id,
		input.Reason,
		func(_ domain.Account, reason domain.Reason) ([]domain.Event, error) {
			var faults fieldErrors
			created := domain.AccountCreated{AccountID: id, Reason: reason, Profile: domain.Profile{
				Name:  parse(&faults, domain.ParseAccountName, input.Name),
				Roles: parse(&faults, domain.ParseRoles, input.Roles),
				Tier:  parse(&faults, domain.ParseTier, input.Tier),
			}}
			return []domain.Event{created, domain.KeyAdded{KeyID: keyID, Hash: key.Hash()}}, faults.err
		},
	)
	return account, ifRecorded(account, key), err
}

// EditAccount changes an account's name, roles or tier.
func (s *Service) EditAccount(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, input EditAccount,
) (domain.Account, error) {
	return s.administer(
		ctx,
		adminKey,
		id,
		input.Reason,
		func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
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
		},
	)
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
	return s.changeAccount(
		ctx,
		caller.Actor(),
		id,
		func(account domain.Account) ([]domain.Event, error) { return decide(account, caller, reason) },
	)
}

// changeAccount changes an account, and gives it as it is now. It refuses whatever would leave no working admin.
func (s *Service) changeAccount(
	ctx context.Context, actor domain.Actor, id domain.AccountID, decide func(domain.Account) ([]domain.Event, error),
) (domain.Account, error) {
	op := newOperation(actor)
	checked := func(account domain.Account, _ time.Time) ([]domain.Event, error) {
		events, err := decide(account)
		if err != nil || len(events) == 0 {
			return nil, err
		}
		if err := shownOf(ctx).CheckAccount(account); err != nil {
			return nil, err
		}
		if account.StopsBeingAdmin(events) {
			return events, s.confirmAnotherAdmin(ctx, op, id)
		}
		return events, nil
	}
	change := streamChange[domain.Account]{stream: eventstore.AccountStream(id), decide: checked}
	changed, err := runChange(ctx, s, op, change)
	return changed.current, err
}

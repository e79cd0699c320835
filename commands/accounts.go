package commands

import (
	"context"
	"errors"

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
	emailKept := false
	create := func(_ domain.Account, admin domain.Caller, reason domain.Reason) ([]domain.Event, error) {
		var faults fieldErrors
		created := domain.AccountCreated{AccountID: id, Reason: reason, Profile: domain.Profile{
			Name:  parse(&faults, domain.ParseAccountName, input.Name),
			Roles: parse(&faults, domain.ParseRoles, input.Roles),
			Tier:  parse(&faults, s.parseTier, input.Tier),
		}}
		email := parse(&faults, domain.ParseEmailAddress, input.Email)
		// A key never makes a wider or longer-lived one.
		first := domain.LimitedKeyAdded{KeyLimits: admin.Limits}
		first.KeyAdded = domain.KeyAdded{KeyID: keyID, Hash: key.Hash()}
		events := []domain.Event{created, first.Event()}
		if faults.err != nil || email == "" {
			return events, faults.err
		}
		// The address is stored first, since a failure after the append would lose the key.
		emailKept = true
		return events, s.config.Emails.KeepEmail(ctx, id, email)
	}
	account, err := s.changeAccountAs(ctx, adminKey, domain.Caller.MayAdminister, id, input.Reason, create)
	if err != nil && emailKept {
		err = errors.Join(err, s.dropEmailIfNoAccount(ctx, id))
	}
	return account, ifRecorded(account, key), err
}

// EditAccount changes an account's name, roles, tier or e-mail address. Only an admin sets an address: nobody
// verifies it, so an owner could otherwise have their notices sent to a stranger.
func (s *Service) EditAccount(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, input wire.EditAccount,
) (domain.Account, error) {
	email, emailErr := domain.ParseEmailAddress(input.Email.Value)
	edit := func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		faults := fieldErrors{emailErr}
		profile := account.Profile
		if input.Name.Given {
			profile.Name = parse(&faults, domain.ParseAccountName, input.Name.Value)
		}
		if input.Roles.Given {
			profile.Roles = parse(&faults, domain.ParseRoles, input.Roles.Value)
		}
		if input.Tier.Given && input.Tier.Value != string(account.Tier) {
			profile.Tier = parse(&faults, s.parseTier, input.Tier.Value)
		}
		if faults.err != nil {
			return nil, faults.err
		}
		events, err := account.Change(profile, reason)
		if err != nil || !input.Email.Given {
			return events, err
		}
		noted, err := s.emailChange(ctx, account, email, reason)
		return append(events, noted...), err
	}
	account, err := s.changeAccountAsAdmin(ctx, adminKey, id, input.Reason, edit)
	if err != nil || !input.Email.Given || Finished(ctx) {
		return account, err
	}
	// The address is stored last, so that a refused edit changes nothing, and the log misses no change.
	return account, s.config.Emails.KeepEmail(ctx, id, email)
}

func (s *Service) parseTier(text string) (domain.Tier, error) {
	tier, err := domain.ParseTier(text)
	if err != nil || s.config.Tiers == nil {
		return tier, err
	}
	return tier, tier.CheckListed(s.config.Tiers)
}

package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// changeAccountAsAdmin runs an admin's command on an account.
func (s *Service) changeAccountAsAdmin(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, reasonText string,
	decide func(domain.Account, domain.Reason) ([]domain.Event, error),
) (domain.Account, error) {
	return s.changeAccountAs(ctx, adminKey, domain.Caller.MayAdminister, id, reasonText,
		func(account domain.Account, _ domain.Caller, reason domain.Reason) ([]domain.Event, error) {
			return decide(account, reason)
		})
}

// An accountDecision asks the domain what a command does to an account. It runs again after each conflict.
type accountDecision func(domain.Account, domain.Caller, domain.Reason) ([]domain.Event, error)

// changeAccountAs runs a command on an account, for a key that has the permission.
func (s *Service) changeAccountAs(
	ctx context.Context, key domain.APIKey, may permission, id domain.AccountID, reasonText string,
	decide accountDecision,
) (domain.Account, error) {
	caller, reason, err := s.permitKey(ctx, key, may, reasonText)
	if err != nil {
		return domain.Account{}, err
	}
	rechecked := func(account domain.Account) ([]domain.Event, error) {
		if id != caller.Account || caller.Key == domain.ConfiguredKeyID {
			return decide(account, caller, reason)
		}
		// The key is checked against the very state that is changed. So nobody can answer a revocation or a removal
		// with a new key or membership that was already on its way.
		current, err := s.callerOf(account, key)
		if err == nil {
			err = may(current)
		}
		if err != nil {
			return nil, err
		}
		return decide(account, current, reason)
	}
	// Staff go ahead of an account that keeps changing its own keys, or that a manager keeps adding to teams.
	urgent := caller.Has(domain.RoleReviewer)
	return s.changeAccount(ctx, newOperation(caller.Actor()), urgent, id, rechecked)
}

// changeAccount changes an account, and gives it as it is now. It refuses whatever would leave no working admin.
func (s *Service) changeAccount(
	ctx context.Context, op operation, urgent bool, id domain.AccountID,
	decide func(domain.Account) ([]domain.Event, error),
) (domain.Account, error) {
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
	change := streamChange[domain.Account]{stream: eventstore.AccountStream(id), decide: checked, urgent: urgent}
	changed, err := runChange(ctx, s, op, change)
	return changed.current, err
}

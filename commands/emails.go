package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Emails keeps accounts' e-mail addresses outside the log. Keeping an empty one erases it.
type Emails interface {
	KeepEmail(ctx context.Context, id domain.AccountID, address domain.EmailAddress) error
	Email(ctx context.Context, id domain.AccountID) (domain.EmailAddress, error)
}

// emailChange gives the event that notes a new address, unless the account has that address already.
func (s *Service) emailChange(
	ctx context.Context, account domain.Account, to domain.EmailAddress, reason domain.Reason,
) ([]domain.Event, error) {
	current, err := s.config.Emails.Email(ctx, account.ID)
	if err != nil || current == to {
		return nil, err
	}
	account.Email = &current
	changed := domain.AccountEmailChanged{Removed: to == "", Reason: reason}
	return []domain.Event{changed}, shownOf(ctx).CheckAccount(account)
}

// dropEmailIfNoAccount erases the address of an account that failed to be opened, since nobody could erase it later.
// It runs even if the request's context has ended.
func (s *Service) dropEmailIfNoAccount(ctx context.Context, id domain.AccountID) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if _, exists, err := s.store.ReadLast(ctx, eventstore.AccountStream(id)); err != nil || exists {
		return err
	}
	return s.config.Emails.KeepEmail(ctx, id, "")
}

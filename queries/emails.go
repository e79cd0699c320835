package queries

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
)

// Emails gives the e-mail addresses of those accounts that have one.
type Emails interface {
	Emails(ctx context.Context, ids []domain.AccountID) (map[domain.AccountID]domain.EmailAddress, error)
}

// WithEmail adds an account's e-mail address, if the caller may see it.
func (s *Service) WithEmail(ctx context.Context, caller domain.Caller, account domain.Account) domain.Account {
	accounts := []domain.Account{account}
	s.addEmails(ctx, caller, accounts)
	return accounts[0]
}

// addEmails fills in the addresses that the caller may see. If their store does not answer they stay unknown, because
// an account must still be readable then: signing in depends on it.
func (s *Service) addEmails(ctx context.Context, caller domain.Caller, accounts []domain.Account) {
	var visible []domain.AccountID
	for _, account := range accounts {
		if caller.SeesEmailOf(account.ID) {
			visible = append(visible, account.ID)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	addresses, err := s.config.Emails.Emails(ctx, visible)
	if err != nil {
		return
	}
	for i, account := range accounts {
		if slices.Contains(visible, account.ID) {
			accounts[i].Email = new(addresses[account.ID])
		}
	}
}

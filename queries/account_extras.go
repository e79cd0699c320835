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

// KeyUses knows when keys were last used.
type KeyUses interface {
	// AddLastUses fills in LastUsedAt, as far as it can.
	AddLastUses(ctx context.Context, accounts []domain.Account)
}

// addFromSideTable fills in what the log does not hold. If the table does not answer, that stays unknown, because an
// account must still be readable then.
func (s *Service) addFromSideTable(ctx context.Context, caller domain.Caller, accounts []domain.Account) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	s.addEmails(ctx, caller, accounts)
	if s.config.KeyUses != nil {
		s.config.KeyUses.AddLastUses(ctx, accounts)
	}
}

// addEmails fills in the addresses that the caller may see.
func (s *Service) addEmails(ctx context.Context, caller domain.Caller, accounts []domain.Account) {
	var visible []domain.AccountID
	for _, account := range accounts {
		if caller.SeesEmailOf(account.ID) {
			visible = append(visible, account.ID)
		}
	}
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

package queries

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Account gives an account as it is now: the caller's own, or any for an auditor.
func (s *Service) Account(ctx context.Context, caller domain.Caller, id domain.AccountID) (domain.Account, error) {
	if err := caller.MayReadAccount(id); err != nil {
		return domain.Account{}, err
	}
	account, err := eventstore.LoadAccount(ctx, s.config.Log, id)
	if err != nil {
		return domain.Account{}, err
	}
	if !account.Exists() {
		return domain.Account{}, domain.ErrAccountNotFound
	}
	return s.WithEmail(ctx, caller, VisibleAccount(caller, account)), nil
}

// Accounts lists every account, oldest first. The dashboard holds no key's hash.
func (s *Service) Accounts(ctx context.Context, caller domain.Caller, paging Paging) (Page[domain.Account], error) {
	if err := caller.MayAudit(); err != nil {
		return Page[domain.Account]{}, err
	}
	page, err := s.config.Dashboard.Accounts(ctx, paging.Cursor, paging.Limit)
	s.addEmails(ctx, caller, page.Items)
	return Page[domain.Account](page), err
}

// VisibleAccount gives an account as the caller may see it, such as in the answer to a command. A reviewer may
// suspend an account without being allowed to read it, and is not shown its keys. Nobody is shown a key's hash.
func VisibleAccount(caller domain.Caller, account domain.Account) domain.Account {
	keys := account.Keys
	account.Keys = nil
	if caller.MayReadAccount(account.ID) == nil {
		for _, key := range keys {
			key.Hash = ""
			account.Keys = append(account.Keys, key)
		}
	}
	return account
}

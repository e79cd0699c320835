package queries

import (
	"context"
	"slices"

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
	return s.ShowAccount(ctx, caller, account), nil
}

// Accounts lists the accounts whose names hold some text, oldest first. The dashboard holds no key's hash.
func (s *Service) Accounts(
	ctx context.Context, caller domain.Caller, search string, paging Paging,
) (Page[domain.Account], error) {
	if err := caller.MayReadAccounts(); err != nil {
		return Page[domain.Account]{}, err
	}
	text, err := domain.ParseLine("q", search, maxFilterLength)
	if err != nil {
		return Page[domain.Account]{}, err
	}
	page, err := s.config.Dashboard.Accounts(ctx, text, paging.Cursor, paging.Limit)
	s.addFromSideTable(ctx, caller, page.Items)
	for i, account := range page.Items {
		if !caller.SeesHoldsOn(account.ID) {
			page.Items[i].Holds = nil
		}
	}
	return Page[domain.Account](page), err
}

// ShowAccount gives an account as the caller may see it, such as in the answer to a command. A reviewer may suspend an
// account without being allowed to read it, and is not shown its keys or teams. Nobody is shown a key's hash.
func (s *Service) ShowAccount(ctx context.Context, caller domain.Caller, account domain.Account) domain.Account {
	account.SessionKeys = nil
	if !caller.SeesHoldsOn(account.ID) {
		account.Holds = nil
	}
	if caller.MayReadAccount(account.ID) != nil {
		account.Keys = nil
		account.Teams = nil
		return account
	}
	account.Keys = slices.Clone(account.Keys)
	for i := range account.Keys {
		account.Keys[i].Hash = ""
	}
	accounts := []domain.Account{account}
	s.addFromSideTable(ctx, caller, accounts)
	return accounts[0]
}

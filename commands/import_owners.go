package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// checkImportOwner refuses to give imported links to another account, unless the caller is an admin and it exists.
func (s *Service) checkImportOwner(ctx context.Context, caller domain.Caller, owner domain.AccountID) error {
	if owner == caller.Account {
		return nil
	}
	if err := caller.Require(domain.RoleAdmin); err != nil {
		return err
	}
	if _, valid := domain.ParseAccountID(string(owner)); !valid {
		return domain.InvalidValue("owner", "must be an account's ID")
	}
	account, err := eventstore.LoadAccount(ctx, s.store, owner)
	if err == nil && !account.Exists() {
		return domain.InvalidValue("owner", "names no account")
	}
	return err
}

// checkLinkOwners checks each owner that the links name for themselves, once, and gives the outcome for each.
func (s *Service) checkLinkOwners(
	ctx context.Context, caller domain.Caller, inputs []wire.ImportLink,
) map[domain.AccountID]error {
	verdicts := map[domain.AccountID]error{}
	for _, input := range inputs {
		if _, judged := verdicts[input.Owner]; !judged && input.Owner != "" {
			verdicts[input.Owner] = s.checkImportOwner(ctx, caller, input.Owner)
		}
	}
	return verdicts
}

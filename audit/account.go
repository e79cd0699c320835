package audit

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Account gives an account as it is now: the caller's own, or any for an auditor.
func (r *Reader) Account(ctx context.Context, caller domain.Caller, id domain.AccountID) (domain.Account, error) {
	if id != caller.Account {
		if err := caller.Require(domain.RoleAuditor); err != nil {
			return domain.Account{}, err
		}
	}
	account, err := eventstore.LoadAccount(ctx, r.log, id)
	if err == nil && !account.Exists() {
		err = domain.ErrAccountNotFound
	}
	return account, err
}

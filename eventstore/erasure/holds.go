package erasure

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// CheckErasable refuses to purge or erase anything of a link that someone still needs, by its own state or by a hold on
// one of its accounts.
func CheckErasable(ctx context.Context, log eventstore.StreamReader, link domain.Link) error {
	if err := link.CheckErasable(); err != nil {
		return err
	}
	return CheckNotHeld(ctx, log, link)
}

// CheckNotHeld refuses if the link, or one of its accounts, is on hold.
func CheckNotHeld(ctx context.Context, log eventstore.StreamReader, link domain.Link) error {
	isAccountHeld, err := IsAccountHeld(ctx, log, link)
	if isAccountHeld || len(link.Holds) > 0 {
		return domain.ErrLinkHeld
	}
	return err
}

// IsAccountHeld reports whether one of a link's accounts is on hold.
func IsAccountHeld(ctx context.Context, log eventstore.StreamReader, link domain.Link) (bool, error) {
	for _, id := range link.OwnAccounts() {
		account, err := eventstore.LoadAccount(ctx, log, id)
		if err != nil || len(account.Holds) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}

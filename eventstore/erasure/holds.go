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
	if len(link.Holds) > 0 {
		return domain.ErrLinkHeld
	}
	for _, id := range link.OwnAccounts() {
		account, err := eventstore.LoadAccount(ctx, log, id)
		if err != nil {
			return err
		}
		if len(account.Holds) > 0 {
			return domain.ErrLinkHeld
		}
	}
	return nil
}

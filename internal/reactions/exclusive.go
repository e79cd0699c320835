package reactions

import (
	"context"
	"errors"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

// Exclusively runs work under a lease, so that one worker at a time does it. While another worker is alive and holds
// the lease, it does nothing.
func Exclusively(
	ctx context.Context, table *sidetable.Table, name string, epoch domain.Epoch, work func(context.Context) error,
) error {
	lease, err := loadCursor(ctx, table, sidetable.CursorKey(name, epoch))
	if err != nil {
		return err
	}
	err = lease.acquire(ctx)
	if errors.Is(err, eventstore.ErrBookmarkMoved) {
		return nil
	}
	if err != nil {
		return err
	}
	err = lease.whileHeld(ctx, work)
	_ = lease.releaseAt(ctx, lease.Bookmark) // If this fails, the lease runs out.
	return err
}

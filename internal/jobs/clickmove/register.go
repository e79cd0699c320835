// Package clickmove follows an installation's clicks when its click store changes. It moves them
// from SQLite to ClickHouse, and remembers when some are in a store that is no longer in use.
package clickmove

import (
	"context"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/sidetable"
)

// A Kind is a kind of click store.
type Kind string

// The kinds of click store.
const (
	SQLite     Kind = "SQLite"
	ClickHouse Kind = "ClickHouse"
)

const (
	watchInterval     = 2 * time.Second
	watchTimeout      = 10 * time.Second
	finalCheckTimeout = time.Second
)

// A Register says which kinds of store hold clicks. It is in the side table, where every process that answers
// for statistics can read it, whichever click store and data folder that process has.
type Register struct {
	Side  *sidetable.Table
	Epoch domain.Epoch
	// InUse is this process's click store.
	InUse Kind
}

func (r Register) key(kind Kind) string {
	if kind == ClickHouse {
		return "clicks/in-clickhouse"
	}
	// A backup holds SQLite's clicks, and restores them into either kind of store, so this row must not be restored.
	// Backups leave out every key that ends in the epoch.
	return "clicks/in-sqlite/" + string(r.Epoch)
}

// Other is the kind of store that is not in use.
func (r Register) Other() Kind {
	if r.InUse == ClickHouse {
		return SQLite
	}
	return ClickHouse
}

func (r Register) holds(ctx context.Context, kind Kind) (bool, error) {
	value, err := r.Side.Get(ctx, r.key(kind))
	return value != "", err
}

func (r Register) record(ctx context.Context, kind Kind) error {
	return r.Side.Put(ctx, r.key(kind), "yes")
}

// Elsewhere reports whether the other kind of store holds clicks.
func (r Register) Elsewhere(ctx context.Context) (bool, error) {
	return r.holds(ctx, r.Other())
}

// ForgetElsewhere records that the other kind of store holds no clicks that are wanted.
func (r Register) ForgetElsewhere(ctx context.Context) error {
	return r.Side.Delete(ctx, r.key(r.Other()))
}

// HoldsClicks is a clicks.Backlog.
func (r Register) HoldsClicks(ctx context.Context) bool {
	elsewhere, err := r.Elsewhere(ctx)
	return elsewhere || err != nil
}

// A WatchedStore is the click store in use.
type WatchedStore interface {
	clicks.Importer
	clicks.IdentifiedStore
}

// Watch records the store in use once it has a click, and then returns. Leaving an empty store loses nothing, so
// that is not recorded. If the context ends first it looks once more, for the clicks of the process's last moments.
func (r Register) Watch(ctx context.Context, store WatchedStore) {
	for !r.recordIfUsed(ctx, store, watchTimeout) {
		select {
		case <-time.After(watchInterval):
		case <-ctx.Done():
			r.recordIfUsed(context.WithoutCancel(ctx), store, finalCheckTimeout)
			return
		}
	}
}

// recordIfUsed reports whether the store is now recorded as holding clicks. It logs no failure, since the stores'
// other users already log outages.
func (r Register) recordIfUsed(ctx context.Context, store WatchedStore, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	recorded, err := r.holds(ctx, r.InUse)
	if recorded || err != nil {
		return recorded
	}
	// Unlike a sample, an ordinary read fails on a store that belongs to another log.
	if _, err := store.Boundary(ctx); err != nil {
		return false
	}
	sample, err := store.SampleLinks(ctx, 1)
	return err == nil && len(sample) > 0 && r.record(ctx, r.InUse) == nil
}

package reactions

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

const (
	// A lease has no expiry, so clocks need not agree: its holder keeps changing
	// it, and a worker that sees it stay the same for leaseTime takes it over.
	leaseTime     = 6 * time.Second
	renewInterval = leaseTime / 4
	pollInterval  = 250 * time.Millisecond
	saveTimeout   = 3 * time.Second
)

// A cursor is a reaction's stored row, as this worker last saw it.
type cursor struct {
	sidetable.Cursor
	table *sidetable.Table
	key   string
	// stored is empty if there is no cursor yet.
	stored string
}

func loadCursor(ctx context.Context, table *sidetable.Table, key string) (*cursor, error) {
	stored, err := table.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	c := &cursor{table: table, key: key, stored: stored}
	if stored != "" {
		if err := json.Unmarshal([]byte(stored), &c.Cursor); err != nil {
			return nil, fmt.Errorf("the side table's %s is damaged: %w", key, err)
		}
	}
	return c, nil
}

// move stores any rows in the same commit. It fails with ErrBookmarkMoved if another worker has changed the cursor.
// It ignores a cancelled context, so that work finished at shutdown is not done again.
func (c *cursor) move(ctx context.Context, to sidetable.Cursor, rows ...sidetable.Row) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	text, err := json.Marshal(to)
	if err != nil {
		return err
	}
	var swapped bool
	if len(rows) == 0 {
		swapped, err = c.table.Swap(ctx, c.key, c.stored, string(text))
	} else {
		swapped, err = c.table.SwapWithRows(ctx, c.key, c.stored, string(text), rows)
	}
	if err != nil {
		return err
	}
	if !swapped {
		return eventstore.ErrBookmarkMoved
	}
	c.Cursor = to
	c.stored = string(text)
	return nil
}

func (c *cursor) holdAt(ctx context.Context, at eventstore.Bookmark) error {
	return c.move(ctx, sidetable.Cursor{Bookmark: at, Lease: rand.Text()})
}

func (c *cursor) releaseAt(ctx context.Context, at eventstore.Bookmark) error {
	return c.move(ctx, sidetable.Cursor{Bookmark: at})
}

// acquire takes the lease if it is free or abandoned. If another worker holds it, acquire waits until that worker
// changes the cursor, and then fails with ErrBookmarkMoved. Failing at once would make the runner spin.
func (c *cursor) acquire(ctx context.Context) error {
	began := time.Now()
	for c.Lease != "" && time.Since(began) < leaseTime {
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
		stored, err := c.table.Get(ctx, c.key)
		if err != nil {
			return err
		}
		if stored != c.stored {
			return eventstore.ErrBookmarkMoved
		}
	}
	return c.holdAt(ctx, c.Bookmark)
}

// whileHeld renews the lease until work returns, and cancels the work if it cannot.
func (c *cursor) whileHeld(ctx context.Context, work func(context.Context) error) error {
	var working sync.WaitGroup
	defer working.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	working.Go(func() { done <- work(ctx) })
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(renewInterval):
			if err := c.holdAt(ctx, c.Bookmark); err != nil {
				return err
			}
		}
	}
}

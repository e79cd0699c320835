// Package reactions follows the log and acts outside it, as webhooks and edge purges do. Such effects cannot be
// rebuilt, so how far each reaction has come is kept in the side table, which no rebuild touches.
package reactions

import (
	"context"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

// turnTime is how long one Apply goes on starting chunks. It is well under the runner's time limit, so that the last
// chunk has time to finish.
const turnTime = 5 * time.Second

// A Reaction carries out the effects of some records. After a failure or a crash it is given the same records again.
type Reaction func(ctx context.Context, records []eventstore.Record) error

// A Reactor is a projections.Model that runs a Reaction in place of writing tables. Each record is handled at least
// once, in order, and normally by one worker at a time.
type Reactor struct {
	table *sidetable.Table
	key   string
	start func(context.Context) (eventstore.Bookmark, error)
	chunk int
	react Reaction
}

// NewReactor makes a Reactor that gives react up to chunk records at a time. With no cursor
// yet for this name and epoch, it begins after the event that start gives.
func NewReactor(
	table *sidetable.Table,
	name string,
	epoch domain.Epoch,
	start func(context.Context) (eventstore.Bookmark, error),
	chunk int,
	react Reaction,
) *Reactor {
	return &Reactor{table: table, key: sidetable.CursorKey(name, epoch), start: start, chunk: chunk, react: react}
}

// Progress implements projections.Model. It stores the first cursor, since start may not give the same answer twice.
func (r *Reactor) Progress(ctx context.Context) (eventstore.Progress, error) {
	c, err := loadCursor(ctx, r.table, r.key)
	if err != nil {
		return eventstore.Progress{}, err
	}
	if c.stored != "" {
		return eventstore.Progress{Bookmark: c.Bookmark}, nil
	}
	start, err := r.start(ctx)
	if err != nil {
		return eventstore.Progress{}, err
	}
	err = c.releaseAt(ctx, start)
	if errors.Is(err, eventstore.ErrBookmarkMoved) {
		return r.Progress(ctx) // Another worker stored the first cursor just before us.
	}
	return eventstore.Progress{Bookmark: c.Bookmark}, err
}

// Apply implements projections.Model, but keeps the chunks that succeeded. When its
// turn is over it fails with ErrBookmarkMoved, so that the runner starts another.
func (r *Reactor) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	began := time.Now()
	c, err := loadCursor(ctx, r.table, r.key)
	if err != nil {
		return err
	}
	if c.stored == "" || c.Bookmark != from {
		return eventstore.ErrBookmarkMoved
	}
	if err := c.acquire(ctx); err != nil {
		return err
	}
	for {
		chunk := records[:min(r.chunk, len(records))]
		if err := c.whileHeld(ctx, func(ctx context.Context) error { return r.react(ctx, chunk) }); err != nil {
			_ = c.releaseAt(ctx, c.Bookmark) // If this fails too, the lease runs out.
			return err
		}
		reached := chunk[len(chunk)-1].Bookmark()
		records = records[len(chunk):]
		if len(records) == 0 {
			return c.releaseAt(ctx, reached)
		}
		if ctx.Err() != nil || time.Since(began) > turnTime {
			if err := c.releaseAt(ctx, reached); err != nil {
				return err
			}
			return eventstore.ErrBookmarkMoved
		}
		if err := c.holdAt(ctx, reached); err != nil {
			return err
		}
	}
}

// Halt implements projections.Model. It keeps nothing: a cursor that the log has lost is evidence of a rewind,
// so it stays as it is until a recovery carries it into the next epoch.
func (*Reactor) Halt(context.Context, string) error { return nil }

// MarkCurrent does nothing, since this model keeps no watermark.
func (*Reactor) MarkCurrent(context.Context, eventstore.Bookmark, time.Time) error { return nil }

// Commit takes the place of Apply for a reaction whose only effect is rows of the side table. It stores them and moves
// the cursor together, so that they are stored exactly once.
func (r *Reactor) Commit(ctx context.Context, from, to eventstore.Bookmark, rows []sidetable.Row) error {
	c, err := loadCursor(ctx, r.table, r.key)
	if err != nil {
		return err
	}
	if c.stored == "" || c.Bookmark != from {
		return eventstore.ErrBookmarkMoved
	}
	return c.move(ctx, sidetable.Cursor{Bookmark: to}, rows...)
}

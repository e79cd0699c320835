// Package projections follows the log into read models: it keeps them
// up to date, measures how far behind they are, and rebuilds them.
package projections

import (
	"context"
	"time"

	"linkledger/eventstore"
)

// A Model is a read model that a Runner can keep up to date. Any number of runners may share one.
type Model interface {
	Progress(ctx context.Context) (eventstore.Progress, error)
	// Apply stores the effects of the records and moves the bookmark to the last, all or nothing.
	// It fails with eventstore.ErrBookmarkMoved unless the model is at from, and with
	// a *eventstore.RecordError for a record that it can never apply.
	Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error
	// MarkCurrent says that the log held nothing after the bookmark at the given time. A model that keeps a
	// watermark moves it to that time, unless it has left the bookmark since. Other models do nothing.
	MarkCurrent(ctx context.Context, at eventstore.Bookmark, asOf time.Time) error
	// Halt records why the model cannot go on. An empty reason clears it.
	Halt(ctx context.Context, reason string) error
}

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
	// Apply stores the effects of the records and moves the checkpoint to the last, all or nothing.
	// It fails with eventstore.ErrCheckpointMoved unless the model is at from, and with
	// a *eventstore.RecordError for a record that it can never apply.
	Apply(ctx context.Context, from eventstore.Checkpoint, records []eventstore.Record) error
	// Halt records why the model cannot go on. An empty reason clears it.
	Halt(ctx context.Context, reason string) error
}

// A Watermarked model also keeps the time as of which it is known to be current.
type Watermarked interface {
	// Vouch says that the log held nothing after the checkpoint at the given time.
	// It has no effect if the model is no longer at that checkpoint.
	Vouch(ctx context.Context, at eventstore.Checkpoint, asOf time.Time) error
}

// A Bulk model is one that wants larger batches than usual.
type Bulk interface {
	BatchSize() int
}

// A Hasty model is shown records as soon as they are read, before they are known to follow its checkpoint.
// On a busy process each read waits its turn, and a block should wait for as few as it can.
type Hasty interface {
	Expect(records []eventstore.Record)
}

package projections

import (
	"context"
	"time"

	"linkledger/eventstore"
)

// A Tail is a Model for a process's own caches. It stores nothing, starts from the
// head, and passes on what it sees. Only one Runner may use it.
type Tail struct {
	at      eventstore.Checkpoint
	observe func([]eventstore.Record)
	vouch   func(asOf time.Time)
}

// NewTail makes a Tail that gives observe every record after head, in order. It
// calls vouch with each time as of which observe has been given the whole log.
func NewTail(head eventstore.Position, observe func([]eventstore.Record), vouch func(asOf time.Time)) *Tail {
	return &Tail{at: eventstore.Checkpoint{Position: head}, observe: observe, vouch: vouch}
}

// Progress implements Model.
func (t *Tail) Progress(context.Context) (eventstore.Progress, error) {
	return eventstore.Progress{Checkpoint: t.at}, nil
}

// Apply implements Model.
func (t *Tail) Apply(_ context.Context, _ eventstore.Checkpoint, records []eventstore.Record) error {
	t.observe(records)
	t.at = records[len(records)-1].Checkpoint()
	return nil
}

// Halt implements Model. There is nowhere to record a halt; the caches just get no more watermarks.
func (t *Tail) Halt(context.Context, string) error { return nil }

// Vouch implements Watermarked.
func (t *Tail) Vouch(_ context.Context, _ eventstore.Checkpoint, asOf time.Time) error {
	t.vouch(asOf)
	return nil
}

package projections

import (
	"context"
	"time"

	"linkledger/eventstore"
)

// An Observer is one of a process's own caches.
type Observer interface {
	// Observe is given every record, in order.
	Observe(records []eventstore.Record)
}

// A TrustingObserver relies on having been given every record, and so needs to know when that is true.
type TrustingObserver interface {
	// Vouch says that Observe has been given everything that the log held at a time.
	Vouch(asOf time.Time)
	// Expect is given records ahead of Observe. It may only drop what they outdate.
	Expect(records []eventstore.Record)
}

// A Tail is a Model for a process's own caches. It stores nothing, starts from the
// head, and passes on what it sees. Only one Runner may use it.
type Tail struct {
	at        eventstore.Checkpoint
	observers []Observer
	trusting  []TrustingObserver
	lost      func(eventstore.Checkpoint)
}

// NewTail makes a Tail that follows the log after head. If the log loses the last event that the
// observers were given, the Tail stops vouching, and calls lost with that event.
func NewTail(head eventstore.Checkpoint, lost func(eventstore.Checkpoint), observers ...Observer) *Tail {
	t := &Tail{at: head, lost: lost, observers: observers}
	for _, observer := range observers {
		if trusting, ok := observer.(TrustingObserver); ok {
			t.trusting = append(t.trusting, trusting)
		}
	}
	return t
}

// Progress implements Model.
func (t *Tail) Progress(context.Context) (eventstore.Progress, error) {
	return eventstore.Progress{Checkpoint: t.at}, nil
}

// Apply implements Model.
func (t *Tail) Apply(_ context.Context, _ eventstore.Checkpoint, records []eventstore.Record) error {
	for _, observer := range t.observers {
		observer.Observe(records)
	}
	t.at = records[len(records)-1].Checkpoint()
	return nil
}

// Expect implements Hasty.
func (t *Tail) Expect(records []eventstore.Record) {
	for _, observer := range t.trusting {
		observer.Expect(records)
	}
}

// Halt implements Model. Only a rewound log can halt a Tail.
func (t *Tail) Halt(context.Context, string) error {
	t.lost(t.at)
	return nil
}

// Vouch implements Watermarked.
func (t *Tail) Vouch(_ context.Context, _ eventstore.Checkpoint, asOf time.Time) error {
	for _, observer := range t.trusting {
		observer.Vouch(asOf)
	}
	return nil
}

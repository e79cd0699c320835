package projections

import (
	"context"
	"log/slog"
	"time"

	"linkledger/eventstore"
)

// A Cache is one of a process's own caches, which a Tail keeps fresh.
type Cache interface {
	// Invalidate drops what the records outdate. It is called as soon as they are read, before they are known to
	// follow the last ones, so that a block takes effect without waiting for another read of the log.
	Invalidate(records []eventstore.Record)
	// Observe is given every record, in order.
	Observe(records []eventstore.Record)
	// MarkCurrent says that Observe has been given everything that the log held at a time.
	MarkCurrent(asOf time.Time)
}

// A Tail is a Model for a process's own caches. It stores nothing, starts from the
// head, and passes on what it sees.
type Tail struct {
	at     eventstore.Bookmark
	caches []Cache
	lost   func(eventstore.Bookmark)
}

// NewTail makes a Tail that follows the log after head. If the log loses the last event that the
// caches were given, the Tail stops marking them as current, and calls lost with that event.
func NewTail(head eventstore.Bookmark, lost func(eventstore.Bookmark), caches ...Cache) *Tail {
	return &Tail{at: head, lost: lost, caches: caches}
}

// NewRunner makes the one Runner that may drive the Tail.
func (t *Tail) NewRunner(log eventstore.Reader, poll time.Duration, logger *slog.Logger) *Runner {
	runner := NewRunner(log, t, poll, logger)
	runner.onRead = t.invalidate
	return runner
}

// Progress implements Model.
func (t *Tail) Progress(context.Context) (eventstore.Progress, error) {
	return eventstore.Progress{Bookmark: t.at}, nil
}

// Apply implements Model.
func (t *Tail) Apply(_ context.Context, _ eventstore.Bookmark, records []eventstore.Record) error {
	for _, cache := range t.caches {
		cache.Observe(records)
	}
	t.at = records[len(records)-1].Bookmark()
	return nil
}

func (t *Tail) invalidate(records []eventstore.Record) {
	for _, cache := range t.caches {
		cache.Invalidate(records)
	}
}

// Halt implements Model. Only a rewound log can halt a Tail.
func (t *Tail) Halt(context.Context, string) error {
	t.lost(t.at)
	return nil
}

// MarkCurrent implements Model.
func (t *Tail) MarkCurrent(_ context.Context, _ eventstore.Bookmark, asOf time.Time) error {
	for _, cache := range t.caches {
		cache.MarkCurrent(asOf)
	}
	return nil
}

// Package audit answers questions about a link from the log itself, never
// from a read model: what it is, what it was at any time, and who changed it.
// It also proves those answers, with a Merkle tree over every event; docs/audit.md has the formats.
package audit

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Reader reads histories and events from the log.
type Reader struct {
	log eventstore.Reader
}

// NewReader makes a Reader.
func NewReader(log eventstore.Reader) *Reader { return &Reader{log: log} }

// ErrNotYetCreated answers a question about a time before the link's first event.
var ErrNotYetCreated = &domain.Refusal{
	Kind:    domain.NotFound,
	Cause:   "link-not-yet-created",
	Field:   "at",
	Message: "the link did not exist at that time",
}

// LinkAt gives a link as it was at a time, counting events of that very instant.
func (r *Reader) LinkAt(ctx context.Context, code domain.Code, at time.Time) (domain.Link, error) {
	happened := func(event eventstore.Envelope) bool { return !event.Time.After(at) }
	then, err := eventstore.LoadWhile[domain.Link](ctx, r.log, eventstore.LinkStream(code), happened)
	if err != nil {
		return domain.Link{}, err
	}
	return ifCreated(then)
}

func ifCreated(then domain.Link) (domain.Link, error) {
	if !then.Exists() {
		return then, ErrNotYetCreated
	}
	return then, nil
}

// A storedEvent is a decoded event, with the bytes that its hash covers.
type storedEvent struct {
	eventstore.Event
	record eventstore.Record
}

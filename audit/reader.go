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

// A History is all of one link's events.
type History struct {
	// Link is what the events add up to. It is the zero Link if the code was never issued.
	Link   domain.Link
	events []storedEvent
}

// At gives the link as it was at a time, counting events of that very instant.
func (h History) At(at time.Time) (domain.Link, error) {
	var then domain.Link
	for _, event := range h.events {
		if event.Time.After(at) {
			break
		}
		then = then.Evolve(event.Fact())
	}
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

// History reads a link's events.
func (r *Reader) History(ctx context.Context, code domain.Code) (History, error) {
	records, err := eventstore.ReadWhole(ctx, r.log, eventstore.LinkStream(code))
	if err != nil {
		return History{}, err
	}
	history := History{events: make([]storedEvent, len(records))}
	for i, record := range records {
		event, err := eventstore.Decode(record)
		if err != nil {
			return History{}, err
		}
		history.Link = history.Link.Evolve(event.Fact())
		history.events[i] = storedEvent{event, record}
	}
	return history, nil
}

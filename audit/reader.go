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

// A Reader replays links for callers who may see them.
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

// Link gives a link as it is now.
func (r *Reader) Link(ctx context.Context, caller domain.Caller, code domain.Code) (domain.Link, error) {
	link, _, err := r.replay(ctx, caller, code)
	return link, err
}

// LinkAt gives a link as it was at a time, counting events of that very instant.
// The destination of a link that has since been purged is for auditors only.
func (r *Reader) LinkAt(
	ctx context.Context, caller domain.Caller, code domain.Code, at time.Time,
) (domain.Link, error) {
	current, events, err := r.replay(ctx, caller, code)
	if err != nil {
		return domain.Link{}, err
	}
	then, err := stateAt(events, at)
	if !caller.SeesDestinations(current) {
		then.URL = ""
	}
	return then, err
}

func stateAt(events []storedEvent, at time.Time) (then domain.Link, err error) {
	for _, event := range events {
		if event.Time.After(at) {
			break
		}
		then = then.Evolve(event.Fact())
	}
	if !then.Exists() {
		err = ErrNotYetCreated
	}
	return then, err
}

type storedEvent struct {
	eventstore.Event
	record eventstore.Record
}

func (r *Reader) replay(
	ctx context.Context, caller domain.Caller, code domain.Code,
) (domain.Link, []storedEvent, error) {
	records, err := eventstore.ReadWhole(ctx, r.log, eventstore.LinkStream(code))
	if err != nil {
		return domain.Link{}, nil, err
	}
	var link domain.Link
	events := make([]storedEvent, len(records))
	for i, record := range records {
		event, err := eventstore.Decode(record)
		if err != nil {
			return domain.Link{}, nil, err
		}
		link, events[i] = link.Evolve(event.Fact()), storedEvent{event, record}
	}
	if err := caller.MayRead(link); err != nil {
		return domain.Link{}, nil, err
	}
	return link, events, nil
}

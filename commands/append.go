package commands

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

// An operation is one command: its events share its ID and its actor.
type operation struct {
	id    uuid.UUID
	actor domain.Actor
}

func newOperation(actor domain.Actor) operation { return operation{id: newUUID(), actor: actor} }

// A write is events bound for one place in one stream.
type write struct {
	stream  eventstore.Stream
	after   domain.Revision
	at      time.Time
	events  []domain.Event
	firstID uuid.UUID     // set when an earlier record has fixed it
	step    domain.StepID // set when the request has an idempotency key
}

func (op operation) encode(w write) ([]eventstore.Record, error) {
	records := make([]eventstore.Record, len(w.events))
	for i, event := range w.events {
		envelope := eventstore.Envelope{
			ID:        newUUID(),
			Stream:    w.stream,
			Revision:  w.after + 1 + domain.Revision(i),
			Operation: op.id,
			Time:      w.at,
			Actor:     op.actor,
			Step:      w.step,
		}
		if i == 0 && w.firstID != uuid.Nil {
			envelope.ID = w.firstID
		}
		if _, expired := event.(domain.LinkExpired); expired {
			// An owner's edit may record an expiry that has passed, but the owner did not cause it.
			envelope.Actor = domain.JobExpiry.Actor()
		}
		encoded, err := eventstore.Encode(envelope, event)
		if err != nil {
			return nil, err
		}
		records[i] = encoded
	}
	return records, nil
}

// commit appends a write. When the outcome is unknown it sends the same
// records again, which the store recognises, so nothing is written twice.
func commit(ctx context.Context, store eventstore.Store, op operation, w write) ([]eventstore.Record, error) {
	records, err := op.encode(w)
	if err != nil {
		return nil, err
	}
	return retry(ctx, eventstore.ErrUnavailable, appendAttempts, appendWait, func() ([]eventstore.Record, error) {
		_, err := store.Append(ctx, w.stream, w.after, records...)
		return records, err
	})
}

// record commits a write, if it has events, and applies it to the state that it was decided on.
func record[S eventstore.State[S]](ctx context.Context, s *Service, op operation, state S, w write) (S, error) {
	if len(w.events) == 0 {
		return state, nil
	}
	if slices.ContainsFunc(w.events, func(event domain.Event) bool { return event.Type().IsTakedown() }) {
		// A takedown may use the disk's reserve. So may the record of its idempotency key, which is written first.
		ctx = eventstore.ForTakedown(ctx)
	}
	if request := requestOf(ctx); request != nil {
		if err := request.accept(ctx, op); err != nil {
			return state, err
		}
	}
	records, err := commit(ctx, s.store, op, w)
	if err != nil {
		return state, err
	}
	return applyWritten(s, op, state, w, records), nil
}

// applyWritten tells the process's caches of a write that is in the log, and applies it to a state.
func applyWritten[S eventstore.State[S]](s *Service, op operation, state S, w write, records []eventstore.Record) S {
	s.announce(records)
	for i, event := range w.events {
		state = state.Evolve(domain.Fact{Event: event, Revision: records[i].Revision, At: w.at, Actor: op.actor})
	}
	return state
}

// announce tells the process's caches of records that are in the log.
func (s *Service) announce(records []eventstore.Record) {
	s.Observe(records)
	if s.config.Appended != nil {
		s.config.Appended(records)
	}
}

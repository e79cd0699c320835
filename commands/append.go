package commands

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	mathrand "math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	appendAttempts   = 3
	conflictAttempts = 100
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
			// Time did this, even when an owner's edit is what records it.
			envelope.Actor = domain.JobExpiry.Actor()
		}
		var err error
		if records[i], err = eventstore.Encode(envelope, event); err != nil {
			return nil, err
		}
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
	for attempt := 1; ; attempt++ {
		_, err = store.Append(ctx, w.stream, w.after, records...)
		if !errors.Is(err, eventstore.ErrUnavailable) || attempt == appendAttempts || !pause(ctx, 50*time.Millisecond) {
			return records, err
		}
	}
}

// record commits a write, if it has events, and applies it to the state that it was decided on.
func record[S eventstore.State[S]](ctx context.Context, s *Service, op operation, state S, w write) (S, error) {
	if len(w.events) == 0 {
		return state, nil
	}
	if slices.ContainsFunc(w.events, func(event domain.Event) bool { return event.Type().IsTakedown() }) {
		// This also covers the record of the request's idempotency key, which must be written first.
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
	s.Observe(records)
	if s.config.Appended != nil {
		s.config.Appended(records)
	}
	for i, event := range w.events {
		state = state.Evolve(domain.Fact{Event: event, Revision: records[i].Revision, At: w.at})
	}
	return state, nil
}

// retryConflicts runs a load, decide and append again for as long as another writer gets in between.
func retryConflicts[T any](ctx context.Context, try func() (T, error)) (T, error) {
	for attempt := 1; ; attempt++ {
		result, err := try()
		spread := mathrand.N(time.Duration(attempt) * time.Millisecond) //nolint:gosec // Jitter needs no secrecy.
		if !errors.Is(err, eventstore.ErrConflict) || attempt == conflictAttempts || !pause(ctx, spread) {
			return result, err
		}
	}
}

// pause waits, and reports whether the context is still live.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

// newUUID is ordered by time, which keeps the stores' indexes compact.
func newUUID() uuid.UUID { return uuid.Must(uuid.NewV7()) }

func randomHex(bytes int) string {
	raw := make([]byte, bytes)
	rand.Read(raw)
	return hex.EncodeToString(raw)
}

package commands

import (
	"context"
	"errors"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A link's hold and its erasure share a stream, so one append picks the winner. An account's hold, and a report's
// erasure, are in other streams. There each side first writes, and then looks for the other:
//
//   - An erasure appends ErasureBegun, and then reads the holds.
//   - A hold is appended, and then reads the erasures that were begun, and stops those that are not yet decided.
//
// At least one sees the other. So once a hold has been answered, nothing more of its links is erased.

// recentErasures is how far back a hold looks. An erasure is undecided only between two appends of one request, so it
// is among the last few.
const recentErasures = 128

// beginErasure comes between deciding on an erasure and appending it.
func (s *Service) beginErasure(ctx context.Context, op operation, begun domain.ErasureBegun) error {
	if err := s.appendToErasures(ctx, op, begun); err != nil {
		return err
	}
	refusal := s.checkErasable(ctx, begun.Code)
	if refusal != nil {
		_ = s.stopErasure(ctx, op, begun) // If this fails, a worker does it.
	}
	return refusal
}

func (s *Service) appendToErasures(ctx context.Context, op operation, event domain.Event) error {
	_, err := retryConflicts(ctx, func() (none struct{}, err error) {
		_, last, err := eventstore.LoadLast[domain.Event](ctx, s.store, eventstore.ErasureStream)
		if err != nil {
			return none, err
		}
		last.Stream = eventstore.ErasureStream // The stream may be empty.
		return none, s.appendAfter(ctx, op, last, event)
	})
	return err
}

// appendAfter appends an event that depends on no state, and is no step of a request.
func (s *Service) appendAfter(ctx context.Context, op operation, last eventstore.Envelope, event domain.Event) error {
	next := write{stream: last.Stream, after: last.Revision, at: s.now(last.Time), events: []domain.Event{event}}
	records, err := commit(ctx, s.store, op, next)
	if err == nil {
		s.announce(records)
	}
	return err
}

// stopHeldErasures stops each undecided erasure of a link that is on hold.
func (s *Service) stopHeldErasures(ctx context.Context, op operation) error {
	last, _, err := s.store.ReadLast(ctx, eventstore.ErasureStream)
	if err != nil {
		return err
	}
	first := max(0, last.Revision-recentErasures)
	for record, err := range eventstore.Scan(ctx, s.store, eventstore.ErasureStream, first, eventstore.EndOfStream) {
		if err != nil {
			return err
		}
		if record.Type != (domain.ErasureBegun{}).Type() {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return err
		}
		begun, _ := event.Body.(domain.ErasureBegun)
		if err := s.stopIfHeld(ctx, op, begun); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) stopIfHeld(ctx context.Context, op operation, begun domain.ErasureBegun) error {
	if _, isUndecided, err := s.endIfUndecided(ctx, begun); err != nil || !isUndecided {
		return err
	}
	err := s.checkErasable(ctx, begun.Code)
	if _, isRefused := errors.AsType[*domain.Refusal](err); isRefused {
		return s.stopErasure(ctx, op, begun)
	}
	return err
}

// endIfUndecided reports whether an erasure could still be appended, and gives the last event of its stream.
func (s *Service) endIfUndecided(ctx context.Context, begun domain.ErasureBegun) (eventstore.Envelope, bool, error) {
	_, last, err := eventstore.LoadLast[domain.Event](ctx, s.store, eventstore.ErasedStream(begun))
	return last, err == nil && last.Revision == begun.After, err
}

// stopErasure takes the place in which an erasure would be appended, unless something else has.
func (s *Service) stopErasure(ctx context.Context, op operation, begun domain.ErasureBegun) error {
	last, isUndecided, err := s.endIfUndecided(ctx, begun)
	if err != nil || !isUndecided {
		return err
	}
	err = s.appendAfter(eventstore.ForTakedown(ctx), op, last, domain.ErasureStopped{})
	if errors.Is(err, eventstore.ErrConflict) {
		return nil
	}
	return err
}

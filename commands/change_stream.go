package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A stateWithEnd knows the revision and time at which its stream ends.
type stateWithEnd[S any] interface {
	eventstore.State[S]
	End() (domain.Revision, time.Time)
}

// extend appends events to the stream that a state was loaded from.
func extend[S stateWithEnd[S]](
	ctx context.Context, s *Service, op operation, stream eventstore.Stream, state S, events []domain.Event,
) (S, error) {
	revision, at := state.End()
	return record(ctx, s, op, state, write{stream: stream, after: revision, at: s.now(at), events: events})
}

// A streamChange is one use case's part in changing a stream.
type streamChange[S any] struct {
	stream eventstore.Stream
	// authorise may be nil. Unlike decide, it also runs for a repeat, whose answer shows the state.
	authorise func(state S) error
	decide    func(state S, now time.Time) ([]domain.Event, error)
	// urgent means that it starts again at once after a conflict.
	urgent bool
}

// An outcome is the result of a change. Its two states differ only for a repeated request, if the stream has moved on
// since the first one.
type outcome[S any] struct {
	afterChange, current S
}

// runChange is the path of every change to an existing stream: load, authorise, decide and append. It starts again if
// another writer gets in between. If an earlier sending of the same request has made the change, it only loads.
func runChange[S eventstore.State[S]](
	ctx context.Context, s *Service, op operation, change streamChange[S],
) (outcome[S], error) {
	step := beginStep(ctx, op, change.stream)
	wait := conflictWait
	if change.urgent {
		wait = urgentWait
	}
	return retry(ctx, eventstore.ErrConflict, conflictAttempts, wait, func() (outcome[S], error) {
		loaded, err := eventstore.Replay[S](ctx, s.store, change.stream)
		if err != nil {
			return outcome[S]{}, err
		}
		state, last := loaded.State, loaded.Last
		if change.authorise != nil {
			if err := change.authorise(state); err != nil {
				return outcome[S]{}, err
			}
		}
		doneAt, alreadyDone, err := step.findEarlier(ctx, last.Revision)
		if err != nil {
			return outcome[S]{}, err
		}
		if alreadyDone {
			afterChange, err := eventstore.LoadThrough[S](ctx, s.store, change.stream, doneAt)
			return outcome[S]{afterChange: afterChange, current: state}, err
		}
		next := write{stream: change.stream, after: last.Revision, at: s.now(last.Time), step: step.id}
		next.events, err = change.decide(state, next.at)
		if err != nil {
			return outcome[S]{}, s.nameWhoWasFirst(ctx, err)
		}
		state, err = record(ctx, s, op, state, next)
		if err != nil {
			return outcome[S]{}, err
		}
		step.completed(next)
		return outcome[S]{afterChange: state, current: state}, nil
	})
}

// changeStream is runChange for a decision that needs no clock, by a caller whose role has been checked.
// It gives the state just after the change.
func changeStream[S eventstore.State[S]](
	ctx context.Context, s *Service, op operation, stream eventstore.Stream, decide func(S) ([]domain.Event, error),
) (S, error) {
	changed, err := runChange(ctx, s, op, streamChange[S]{
		stream: stream,
		decide: func(state S, _ time.Time) ([]domain.Event, error) { return decide(state) },
	})
	return changed.afterChange, err
}

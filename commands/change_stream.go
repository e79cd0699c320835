package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A tailed state knows where its stream ends.
type tailed[S any] interface {
	eventstore.State[S]
	End() (domain.Revision, time.Time)
}

// extend appends events to the stream that a state was loaded from.
func extend[S tailed[S]](ctx context.Context, s *Service, op operation, stream eventstore.Stream, state S, events []domain.Event) (S, error) {
	revision, at := state.End()
	return record(ctx, s, op, state, write{stream: stream, after: revision, at: s.now(at), events: events})
}

// changeStream loads a stream, decides and appends, again if another writer gets in between.
func changeStream[S tailed[S]](ctx context.Context, s *Service, op operation, stream eventstore.Stream, decide func(S) ([]domain.Event, error)) (S, error) {
	return retryConflicts(ctx, func() (S, error) {
		state, err := eventstore.Load[S](ctx, s.store, stream)
		if err != nil {
			return state, err
		}
		events, err := decide(state)
		if err != nil {
			return state, err
		}
		return extend(ctx, s, op, stream, state, events)
	})
}

// permit checks the role that a command needs, and its reason.
func permit(caller domain.Caller, role domain.Role, reason string) (operation, domain.Reason, error) {
	if err := caller.Require(role); err != nil {
		return operation{}, "", err
	}
	parsed, err := domain.ParseReason(reason)
	return newOperation(caller.Actor()), parsed, err
}

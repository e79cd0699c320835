package recovery

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Guard is the log as a serving process uses it. It remembers the newest event that it has seen, and keeps looking
// for that event. Once the log has lost it, or has begun a new epoch, the Guard lets no stream be read or written.
//
// A server goes back in time only by stopping or failing over. So a recent look is trusted, unless a call has
// failed since, and any other call waits for a new look.
type Guard struct {
	eventstore.Store
	ledger   domain.Ledger
	trustFor time.Duration

	// confirmedAt is when the log was last found whole. It is nil after a failure.
	confirmedAt atomic.Pointer[time.Time]
	// turn is a lock that a caller can give up waiting for.
	turn chan struct{}

	stopped  context.Context
	stopWith context.CancelCauseFunc

	mu sync.Mutex
	// seen is the newest event at the last look, and appended is this process's own newest since.
	seen, appended eventstore.Bookmark
}

// NewGuard guards a log whose newest event is head.
func NewGuard(log eventstore.Store, ledger domain.Ledger, head eventstore.Bookmark, trustFor time.Duration) *Guard {
	g := &Guard{Store: log, ledger: ledger, trustFor: trustFor, seen: head, turn: make(chan struct{}, 1)}
	g.stopped, g.stopWith = context.WithCancelCause(context.Background())
	return g
}

// Stopped is closed once the log must no longer be served.
func (g *Guard) Stopped() <-chan struct{} { return g.stopped.Done() }

// Cause says why it is, or is nil.
func (g *Guard) Cause() error { return context.Cause(g.stopped) }

func (g *Guard) stop(cause error) error {
	g.stopWith(cause)
	return g.refusal()
}

func (g *Guard) refusal() error {
	return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, g.Cause())
}

// Lose tells the Guard of an event that this process has seen and the log no longer holds.
func (g *Guard) Lose(at eventstore.Bookmark) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.seen = at
	g.appended = eventstore.Bookmark{}
	g.stopWith(rewoundError(Store{Kind: Process}, describe(at)))
}

// Mark gives the newest event that the process has seen, or the one that the log has lost.
func (g *Guard) Mark() eventstore.Bookmark {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.seen
}

// Run looks at the log often enough that no call has to, until the context ends.
func (g *Guard) Run(ctx context.Context) {
	for ctx.Err() == nil {
		bounded, cancel := context.WithTimeout(ctx, storeTimeout)
		_ = g.confirm(bounded) // The process's follower reports outages.
		cancel()
		select {
		case <-time.After(g.trustFor / 4):
		case <-ctx.Done():
		}
	}
}

// ReadStream implements eventstore.Reader.
func (g *Guard) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	if err := g.admit(ctx); err != nil {
		return nil, err
	}
	records, err := g.Store.ReadStream(ctx, stream)
	return records, g.note(err)
}

// ReadLast implements eventstore.Reader.
func (g *Guard) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	if err := g.admit(ctx); err != nil {
		return eventstore.Record{}, false, err
	}
	record, found, err := g.Store.ReadLast(ctx, stream)
	return record, found, g.note(err)
}

// Append implements eventstore.Store.
func (g *Guard) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	check := g.admit
	if stream == eventstore.IDStream {
		// This is the append by which a rewound log would issue codes again, and it is rare.
		check = g.confirm
	}
	if err := check(ctx); err != nil {
		return eventstore.Position{}, err
	}
	position, err := g.Store.Append(ctx, stream, expected, records...)
	if err != nil {
		return position, g.note(err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.appended.Position.Before(position) {
		g.appended = eventstore.Bookmark{Position: position, Stream: stream, EventID: records[len(records)-1].ID}
	}
	return position, nil
}

func (g *Guard) note(err error) error {
	if errors.Is(err, eventstore.ErrUnavailable) && !errors.Is(err, context.Canceled) {
		g.confirmedAt.Store(nil)
	}
	return err
}

func (g *Guard) trusted() bool {
	at := g.confirmedAt.Load()
	return at != nil && time.Since(*at) < g.trustFor && g.stopped.Err() == nil
}

// admit looks at the log unless the last look is trusted. Callers that wait together share one look.
func (g *Guard) admit(ctx context.Context) error {
	if g.trusted() {
		return nil
	}
	return g.inTurn(ctx, func() error {
		if g.trusted() {
			return nil
		}
		return g.look(ctx)
	})
}

// confirm looks at the log, however recent the last look is.
func (g *Guard) confirm(ctx context.Context) error {
	return g.inTurn(ctx, func() error { return g.look(ctx) })
}

func (g *Guard) inTurn(ctx context.Context, work func() error) error {
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
		return g.note(work())
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, ctx.Err())
	}
}

// look reads the newest event first and checks the old marks after, so that a rewind in between is found next time.
func (g *Guard) look(ctx context.Context) error {
	if g.Cause() != nil {
		return g.refusal()
	}
	g.mu.Lock()
	seen, appended := g.seen, g.appended
	g.mu.Unlock()
	newest, err := g.Newest(ctx)
	if err != nil {
		return err
	}
	for _, at := range []eventstore.Bookmark{appended, seen} {
		if at.Stream == "" || at.EventID == newest.EventID {
			continue
		}
		if err := g.lookFor(ctx, at); err != nil {
			return err
		}
	}
	if newest != seen {
		if err := g.checkEpoch(ctx); err != nil {
			return err
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.Cause() != nil {
		return g.refusal()
	}
	g.seen = newest
	if g.appended == appended {
		g.appended = eventstore.Bookmark{}
	}
	g.confirmedAt.Store(new(time.Now()))
	return nil
}

// lookFor stops the Guard if the log has lost an event. A false alarm would be an outage, so it asks in two ways.
func (g *Guard) lookFor(ctx context.Context, at eventstore.Bookmark) error {
	held, err := g.Holds(ctx, at)
	if err == nil && !held {
		held, err = holdsAnywhere(ctx, g.Store, at)
	}
	if err != nil || held {
		return err
	}
	g.Lose(at)
	return g.refusal()
}

func (g *Guard) checkEpoch(ctx context.Context) error {
	started, _, err := eventstore.LoadLast[domain.LogStarted](ctx, g.Store, eventstore.EpochStream)
	if err == nil && started.Epoch != g.ledger.Epoch {
		return g.stop(ErrNewEpoch)
	}
	return err
}

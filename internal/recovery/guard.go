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
// A server goes back in time only by stopping or failing over. So a recent check is trusted, unless a call has
// failed since, and any other call waits for a new check.
type Guard struct {
	eventstore.Store
	ledger   domain.Ledger
	trustFor time.Duration
	// snapshots are of this log only, so they end with the Guard.
	snapshots *eventstore.Snapshots

	// checkedAt is when the log was last found whole. It is nil after a failure.
	checkedAt atomic.Pointer[time.Time]
	// lock lets one check run at a time. It is a channel, so that a caller can give up waiting for it.
	lock chan struct{}

	stopped  context.Context
	stopWith context.CancelCauseFunc

	mu sync.Mutex
	// seen is the newest event at the last check, and appended is this process's own newest since.
	seen, appended eventstore.Bookmark
}

// NewGuard guards a log whose newest event is head.
func NewGuard(log eventstore.Store, ledger domain.Ledger, head eventstore.Bookmark, trustFor time.Duration) *Guard {
	g := &Guard{Store: log, ledger: ledger, trustFor: trustFor, seen: head, lock: make(chan struct{}, 1)}
	g.snapshots = eventstore.NewSnapshots()
	g.stopped, g.stopWith = context.WithCancelCause(context.Background())
	return g
}

// Snapshots gives the process's snapshots, which spare every load through the Guard a replay of a long stream.
func (g *Guard) Snapshots() *eventstore.Snapshots { return g.snapshots }

// Stopped is closed once the log must no longer be served.
func (g *Guard) Stopped() <-chan struct{} { return g.stopped.Done() }

// Cause says why the Guard has stopped, or is nil if it has not.
func (g *Guard) Cause() error { return context.Cause(g.stopped) }

func (g *Guard) stop(cause error) error {
	g.stopWith(cause)
	return g.stoppedError()
}

func (g *Guard) stoppedError() error {
	return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, g.Cause())
}

// ReportLost stops the Guard, because the log no longer holds an event that this process has seen.
func (g *Guard) ReportLost(at eventstore.Bookmark) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.seen = at
	g.appended = eventstore.Bookmark{}
	g.stopWith(rewoundError(Store{Kind: Process}, describe(at)))
}

// AsStore gives what the process has seen as a store, so that the next process is checked against that too.
func (g *Guard) AsStore() Store {
	mark := eventstore.Mark{Epoch: g.ledger.Epoch, Bookmark: g.newestSeen()}
	contents := Contents{Label: labelOf(g.ledger), Marks: []eventstore.Mark{mark}}
	return Store{
		Kind:    Process,
		inspect: func(context.Context, []domain.Epoch) (Contents, error) { return contents, nil },
		label:   func(context.Context, Label) error { return nil },
	}
}

// newestSeen gives the newest event that the process has seen, or the one that the log has lost.
func (g *Guard) newestSeen() eventstore.Bookmark {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.seen
}

// Run checks the log often enough that no call has to, until the context ends.
func (g *Guard) Run(ctx context.Context) {
	for ctx.Err() == nil {
		bounded, cancel := context.WithTimeout(ctx, storeTimeout)
		_ = g.checkNow(bounded) // The process's follower reports outages.
		cancel()
		select {
		case <-time.After(g.trustFor / 4):
		case <-ctx.Done():
		}
	}
}

// ReadStream implements eventstore.Reader.
func (g *Guard) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	if err := g.checkIfDue(ctx); err != nil {
		return nil, err
	}
	records, err := g.Store.ReadStream(ctx, stream)
	return records, g.distrustAfter(err)
}

// ReadRange implements eventstore.Reader.
func (g *Guard) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	if err := g.checkIfDue(ctx); err != nil {
		return nil, err
	}
	records, err := g.Store.ReadRange(ctx, stream, from, limit)
	return records, g.distrustAfter(err)
}

// ReadLast implements eventstore.Reader.
func (g *Guard) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	if err := g.checkIfDue(ctx); err != nil {
		return eventstore.Record{}, false, err
	}
	record, found, err := g.Store.ReadLast(ctx, stream)
	return record, found, g.distrustAfter(err)
}

// Append implements eventstore.Store.
func (g *Guard) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	check := g.checkIfDue
	if stream == eventstore.IDStream {
		// Reserving IDs on a rewound log would issue codes twice. It is rare, so it can afford a check of its own.
		check = g.checkNow
	}
	if err := check(ctx); err != nil {
		return eventstore.Position{}, err
	}
	position, err := g.Store.Append(ctx, stream, expected, records...)
	if err != nil {
		return position, g.distrustAfter(err)
	}
	g.noteAppended(position, records[len(records)-1])
	return position, nil
}

// AppendPair implements eventstore.Store.
func (g *Guard) AppendPair(ctx context.Context, first, second eventstore.Record) (eventstore.Position, bool, error) {
	if err := g.checkIfDue(ctx); err != nil {
		return eventstore.Position{}, false, err
	}
	position, wroteBoth, err := g.Store.AppendPair(ctx, first, second)
	switch {
	case err != nil:
		return position, false, g.distrustAfter(err)
	case wroteBoth:
		g.noteAppended(position, second)
	default:
		g.noteAppended(position, first)
	}
	return position, wroteBoth, nil
}

func (g *Guard) noteAppended(position eventstore.Position, last eventstore.Record) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.appended.Position.Before(position) {
		g.appended = eventstore.Bookmark{Position: position, Stream: last.Stream, EventID: last.ID}
	}
}

// AppendMany implements eventstore.Store. The records may reserve IDs, so the log is always checked first.
func (g *Guard) AppendMany(ctx context.Context, records []eventstore.Record) error {
	if err := g.checkNow(ctx); err != nil {
		return err
	}
	return g.distrustAfter(g.Store.AppendMany(ctx, records))
}

// distrustAfter passes an error on. If it shows an outage, the next call waits for a new check.
func (g *Guard) distrustAfter(err error) error {
	if errors.Is(err, eventstore.ErrUnavailable) && !errors.Is(err, context.Canceled) {
		g.checkedAt.Store(nil)
	}
	return err
}

func (g *Guard) trusted() bool {
	at := g.checkedAt.Load()
	return at != nil && time.Since(*at) < g.trustFor && g.stopped.Err() == nil
}

// checkIfDue checks the log unless the last check is trusted. Callers that wait together share one check.
func (g *Guard) checkIfDue(ctx context.Context) error {
	if g.trusted() {
		return nil
	}
	return g.withLock(ctx, func() error {
		if g.trusted() {
			return nil
		}
		return g.check(ctx)
	})
}

// checkNow checks the log, however recent the last check is.
func (g *Guard) checkNow(ctx context.Context) error {
	return g.withLock(ctx, func() error { return g.check(ctx) })
}

func (g *Guard) withLock(ctx context.Context, work func() error) error {
	select {
	case g.lock <- struct{}{}:
		defer func() { <-g.lock }()
		return g.distrustAfter(work())
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, ctx.Err())
	}
}

// check reads the newest event first and checks the old marks after, so that a rewind in between is found next time.
func (g *Guard) check(ctx context.Context) error {
	if g.Cause() != nil {
		return g.stoppedError()
	}
	g.mu.Lock()
	seen := g.seen
	appended := g.appended
	g.mu.Unlock()
	newest, err := g.Newest(ctx)
	if err != nil {
		return err
	}
	for _, at := range []eventstore.Bookmark{appended, seen} {
		if at.Stream == "" || at.EventID == newest.EventID {
			continue
		}
		if err := g.checkHolds(ctx, at); err != nil {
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
		return g.stoppedError()
	}
	g.seen = newest
	if g.appended == appended {
		g.appended = eventstore.Bookmark{}
	}
	g.checkedAt.Store(new(time.Now()))
	return nil
}

// checkHolds stops the Guard if the log has lost an event. A false alarm would be an outage, so it asks in two ways.
func (g *Guard) checkHolds(ctx context.Context, at eventstore.Bookmark) error {
	held, err := g.Holds(ctx, at)
	if err == nil && !held {
		held, err = holdsAnywhere(ctx, g.Store, at)
	}
	if err != nil || held {
		return err
	}
	g.ReportLost(at)
	return g.stoppedError()
}

func (g *Guard) checkEpoch(ctx context.Context) error {
	started, _, err := eventstore.LoadLast[domain.LogStarted](ctx, g.Store, eventstore.EpochStream)
	if err == nil && started.Epoch != g.ledger.Epoch {
		return g.stop(errNewEpoch)
	}
	return err
}

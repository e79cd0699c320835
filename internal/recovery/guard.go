package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Guard is the log as a serving process uses it. It remembers the newest event that it has seen, and keeps looking
// for that event. Once the log has lost it, or has begun a new epoch, the Guard lets no stream be read or written.
//
// A server goes back in time only by stopping or failing over. So a recent check is trusted, unless a call has
// failed since, and any other call waits for a new check. guarded_calls.go has the calls.
type Guard struct {
	eventstore.Store
	ledger   domain.Ledger
	trustFor time.Duration
	// snapshots are of this log only, so they end with the Guard.
	snapshots *eventstore.Snapshots

	// askOthers has the stores that processes share checked for events that the log has lost.
	askOthers func(context.Context)

	// checkedAt is when the log was last found whole. It is nil after a failure.
	checkedAt atomic.Pointer[time.Time]
	// gaps counts the checks that have passed while the log was not trusted.
	gaps atomic.Uint64
	// lastPassed is when a check last passed, whatever has failed since. The lock guards it.
	lastPassed time.Time
	// lock lets one check run at a time. It is a channel, so that a caller can give up waiting for it.
	lock chan struct{}

	stopped  context.Context
	stopWith context.CancelCauseFunc

	mu sync.Mutex
	// seen is the newest event at the last check, and met is the newest that a call has read or written since.
	seen, met eventstore.Bookmark
	// watched is the newest event that Watch has been given since. It may be from another history than those two.
	watched eventstore.Bookmark
}

// NewGuard guards a log whose newest event is head.
func NewGuard(log eventstore.Store, ledger domain.Ledger, head eventstore.Bookmark, trustFor time.Duration) *Guard {
	g := &Guard{Store: log, ledger: ledger, trustFor: trustFor, seen: head, lock: make(chan struct{}, 1)}
	g.snapshots = eventstore.NewSnapshots()
	g.askOthers = func(context.Context) {}
	g.lastPassed = time.Now()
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
	g.met = eventstore.Bookmark{}
	g.stopWith(rewoundError(Store{Kind: Process}, describe(at)))
}

// Watch has the next check look for an event that the process relies on, though it has not read it from the log.
func (g *Guard) Watch(at eventstore.Bookmark) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.watched.Position.Before(at.Position) {
		g.watched = at
	}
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
		due := time.After(g.trustFor / 4) // With a log that is far away, a check takes that long by itself.
		if g.acquire(ctx) == nil {
			_ = g.checkAndRelease(ctx) // The process's follower reports outages.
		}
		select {
		case <-due:
		case <-ctx.Done():
		}
	}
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

// checkIfDue checks the log unless the last check is trusted. Callers that wait together share one check, which
// outlives the one that starts it. Otherwise each in turn would begin it again with the little time that it had left,
// and lose a connection by giving up.
func (g *Guard) checkIfDue(ctx context.Context) error {
	if g.trusted() {
		return nil
	}
	if err := g.acquire(ctx); err != nil {
		return err
	}
	if g.trusted() {
		g.release()
		return nil
	}
	result := make(chan error, 1)
	go func() { result <- g.checkAndRelease(context.WithoutCancel(ctx)) }()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return gaveUp(ctx)
	}
}

// checkNow checks the log, however recent the last check is.
func (g *Guard) checkNow(ctx context.Context) error {
	if err := g.acquire(ctx); err != nil {
		return err
	}
	defer g.release()
	return g.distrustAfter(g.check(ctx))
}

// checkAndRelease gives a check all of its time, however long the wait for the lock was.
func (g *Guard) checkAndRelease(ctx context.Context) error {
	defer g.release()
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return g.distrustAfter(g.check(ctx))
}

func (g *Guard) acquire(ctx context.Context) error {
	select {
	case g.lock <- struct{}{}:
		return nil
	case <-ctx.Done():
		return gaveUp(ctx)
	}
}

func (g *Guard) release() { <-g.lock }

func gaveUp(ctx context.Context) error {
	return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, ctx.Err())
}

// check reads the newest event first and checks the old marks after, so that a rewind in between is found next time.
func (g *Guard) check(ctx context.Context) error {
	if g.Cause() != nil {
		return g.stoppedError()
	}
	g.mu.Lock()
	seen := g.seen
	met := g.met
	watched := g.watched
	g.mu.Unlock()
	newest, err := g.Newest(ctx)
	if err != nil {
		return err
	}
	// The epoch is read meanwhile, so that a check of a far-away log ends while the one before it is still trusted.
	epoch := g.ledger.Epoch
	var reading errgroup.Group
	if newest != seen {
		reading.Go(func() error {
			started, _, err := eventstore.LoadLast[domain.LogStarted](ctx, g.Store, eventstore.EpochStream)
			epoch = started.Epoch
			return err
		})
	}
	if err := cmp.Or(g.checkMarks(ctx, newest, watched, met, seen), reading.Wait()); err != nil {
		return err
	}
	if epoch != g.ledger.Epoch {
		return g.stop(errNewEpoch)
	}
	// While this process was cut off or paused, the log may have gained events and lost them again.
	if time.Since(g.lastPassed) >= g.trustFor {
		g.askOthers(ctx)
		// That may have taken long enough for a fail-over.
		if err := g.checkHolds(ctx, newest); err != nil {
			return err
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.Cause() != nil {
		return g.stoppedError()
	}
	if !g.trusted() {
		g.gaps.Add(1)
	}
	g.lastPassed = time.Now()
	g.seen = newest
	if g.met == met {
		g.met = eventstore.Bookmark{}
	}
	if g.watched == watched {
		g.watched = eventstore.Bookmark{}
	}
	g.checkedAt.Store(new(time.Now()))
	return nil
}

func (g *Guard) checkMarks(ctx context.Context, newest eventstore.Bookmark, marks ...eventstore.Bookmark) error {
	for _, at := range marks {
		if at.Stream == "" || at.EventID == newest.EventID {
			continue
		}
		if err := g.checkHolds(ctx, at); err != nil {
			return err
		}
	}
	return nil
}

// checkHolds stops the Guard if the log has lost an event. A false alarm would be an outage, so it asks in two ways.
func (g *Guard) checkHolds(ctx context.Context, at eventstore.Bookmark) error {
	held, err := g.Store.Holds(ctx, at)
	if err == nil && !held {
		held, err = holdsAnywhere(ctx, g.Store, at)
	}
	if err != nil || held {
		return err
	}
	g.ReportLost(at)
	return g.stoppedError()
}

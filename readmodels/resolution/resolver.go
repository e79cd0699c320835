// Package resolution finds a link's state for a visit, quickly and never older than the takedown budget.
//
// Nothing here depends on an invalidation arriving. Every cached state has a time as of
// which it is known to be current, and is not served once that is a budget ago. A follower
// of the log moves that time on for the states that can have missed no event.
package resolution

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	// storeReads bounds the reads under way at once, so that a flood of misses cannot swamp the store.
	storeReads = 32
	// readTimeout covers waiting for a turn as well as the read.
	readTimeout = 2 * time.Second
	attempts    = 3
	// maxWaiting bounds the reads that wait for a turn, and the visits that wait for a store as long as it takes.
	// Further visits wait only crowdPatience, which is enough for a crowd to share a healthy store's one read of a
	// viral link.
	maxWaiting    = 1024
	crowdPatience = 250 * time.Millisecond
	// followerPatience is how long a 404 waits for the follower to reach the head, before it reads the stream instead.
	followerPatience = 50 * time.Millisecond
)

// ErrUnknown means that nothing fresh enough is known of a link, not even whether it exists.
var ErrUnknown = errors.New("the link's state cannot be confirmed")

var errOverloaded = errors.New("too many reads are waiting for the store")

// A Log is the part of the event store that a Resolver reads.
type Log interface {
	eventstore.StreamReader
	Head(ctx context.Context) (eventstore.Position, error)
}

// A Source is where an answer came from.
type Source string

// The sources, nearest first.
const (
	FromProcess Source = "process"
	FromShared  Source = "redis"
	FromStore   Source = "store"
)

// An Answer is a link's state.
type Answer struct {
	Link   Route
	Source Source
	// FreshFor is what is left of the takedown budget: the longest that anyone may cache the answer.
	FreshFor time.Duration
}

// Config is what a Resolver needs.
type Config struct {
	Log Log
	// Shared may be nil.
	Shared Shared
	// Head is the position after which Observe will be given every record.
	Head       eventstore.Position
	Budget     time.Duration
	CacheBytes uint64
}

// A Resolver answers visits. It is safe for concurrent use.
type Resolver struct {
	log     Log
	budget  time.Duration
	cache   *cache
	shared  *sharedTier
	heads   *headReader
	flights singleflight.Group
	turns   *semaphore.Weighted
	reads   atomic.Uint64
	// start is the position after which the follower began.
	start             eventstore.Position
	waiting, fetching atomic.Int64
}

// New makes a Resolver. It is right on its own; a follower that calls Observe and MarkCurrent makes it fast.
func New(config Config) *Resolver {
	return &Resolver{
		start: config.Head, log: config.Log, budget: config.Budget, cache: newCache(config.Head, config.CacheBytes),
		shared: &sharedTier{shared: config.Shared, offers: semaphore.NewWeighted(maxOffers)},
		heads:  &headReader{log: config.Log}, turns: semaphore.NewWeighted(storeReads),
	}
}

// Resolve gives a link's state. It fails with domain.ErrLinkNotFound only if the link
// had not been issued when the call began, and with ErrUnknown when it cannot tell.
func (r *Resolver) Resolve(ctx context.Context, code domain.Code) (Answer, error) {
	if answer, cached := r.Cached(ctx, code, time.Now()); cached {
		return answer, nil
	}
	defer r.waiting.Add(-1)
	if r.waiting.Add(1) > maxWaiting {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, crowdPatience)
		defer cancel()
	}
	readsBefore := r.reads.Load()
	for range attempts {
		if absent, err := r.stillAbsent(ctx, code); err != nil {
			return Answer{}, fmt.Errorf("%w: %w", ErrUnknown, err)
		} else if absent {
			return Answer{Source: FromProcess}, domain.ErrLinkNotFound
		}
		found, err := await(ctx, r.fetch(ctx, code))
		if err != nil {
			return Answer{}, fmt.Errorf("%w: %w", ErrUnknown, err)
		}
		// A shared read may have begun before this request, and so before a create or a change that its sender has
		// seen.
		age := time.Since(found.asOf)
		switch early := found.read <= readsBefore; {
		case found.link == "" && !early:
			return Answer{Source: found.source}, domain.ErrLinkNotFound
		case found.link != "" && age < r.budget && (!early || !r.cache.superseded(found.link)):
			return Answer{Link: found.link.route(), Source: found.source, FreshFor: r.budget - age}, nil
		}
	}
	return Answer{}, fmt.Errorf("%w: every read was out of date on arrival", ErrUnknown)
}

// Cached answers only if the process itself has a state that is fresh at now, and never waits.
func (r *Resolver) Cached(ctx context.Context, code domain.Code, now time.Time) (Answer, bool) {
	link, age, ok := r.cache.get(code, now)
	if !ok || age >= r.budget {
		return Answer{}, false
	}
	if age > r.budget/2 {
		r.fetch(ctx, code) // renews it before it runs out; nobody waits
	}
	return Answer{Link: link.route(), Source: FromProcess, FreshFor: r.budget - age}, true
}

// stillAbsent confirms that a code is cached as absent, or is not in the filter: the follower must have seen the log up
// to a head read after the call began.
func (r *Resolver) stillAbsent(ctx context.Context, code domain.Code) (bool, error) {
	before, absent := r.cache.absentThrough(code)
	if !absent {
		return false, nil
	}
	head, err := r.heads.read(ctx)
	if err != nil {
		return false, err
	}
	if err := r.awaitFollower(ctx, head); err != nil {
		return false, err
	}
	through, absent := r.cache.absentThrough(code)
	// A head behind the follower means that the log was rewound, so the follower proves nothing.
	return absent && !through.Before(head) && !head.Before(before), nil
}

// awaitFollower waits a moment for the follower to reach a position. On a busy log it is nearly always a few events
// short.
func (r *Resolver) awaitFollower(ctx context.Context, position eventstore.Position) error {
	var patience <-chan time.Time
	for moved := r.cache.behind(position); moved != nil; moved = r.cache.behind(position) {
		if patience == nil {
			patience = time.After(followerPatience)
		}
		select {
		case <-moved:
		case <-patience:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Observe takes the next records of the log, in order and with none left out.
func (r *Resolver) Observe(records []eventstore.Record) { r.cache.observe(records) }

// MarkCurrent says that Observe has been given everything that the log held at a time.
func (r *Resolver) MarkCurrent(asOf time.Time) { r.cache.markCurrent(asOf) }

// Invalidate takes records that this process has just appended, so that its next answers show them.
func (r *Resolver) Invalidate(records []eventstore.Record) { r.cache.invalidate(records) }

// StoreReads counts the streams read from the event store so far.
func (r *Resolver) StoreReads() uint64 { return r.reads.Load() }

// SharedFailures counts the calls to the shared tier that failed.
func (r *Resolver) SharedFailures() uint64 { return r.shared.failures.Load() }

// HeadChecks counts the times that the head was read to confirm absences.
func (r *Resolver) HeadChecks() uint64 { return r.heads.count.Load() }

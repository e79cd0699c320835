// Package resolution finds a link's state for a visit, quickly and never older than the takedown budget.
//
// Nothing here depends on a message arriving. Every cached state has a time as of which it is known to be current,
// and is not served once that time is a budget ago. At first it is the start of the read that found the state.
//
// The follower, which is the process's projections.Tail, reads the log and drops each state that an event outdates.
// Whenever it has reached the head it publishes a watermark: a time by which it had seen every event. A state that is
// still cached was therefore still current at the watermark, provided that it had missed no event when it was cached.
// Such a state is called followed, and needs no further read while the follower keeps up.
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
	// readTimeout covers waiting for a free slot as well as the read.
	readTimeout = 2 * time.Second
	// attempts is how many reads a visit waits for, if each is out of date by the time that it ends.
	attempts = 3
	// maxWaiting bounds both the reads that wait for a slot and the visits that wait for a read. A visit beyond it
	// waits only overloadWait, which is still enough for a crowd to share one read of a popular link.
	maxWaiting   = 1024
	overloadWait = 250 * time.Millisecond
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
	FromStandby Source = "replica"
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
	// Shared and Standby may be nil.
	Shared  Shared
	Standby *Standby
	// Watch, if set, is given the mark of each copy that is taken. If the log loses that event, the copy may hold what
	// the log does not, and the Resolver must not be used any more.
	Watch func(eventstore.Bookmark)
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
	standby *sharedTier
	heads   *headReader
	watch   func(eventstore.Bookmark)

	// flights lets the visits to one link share a read.
	flights   singleflight.Group
	readSlots *semaphore.Weighted
	// reads counts the store reads begun, and so gives each a number.
	reads atomic.Uint64
	// waiting counts the visits that missed the cache, and fetching the reads that they share.
	waiting, fetching atomic.Int64
}

// New makes a Resolver. It is right on its own; a follower that calls Observe and MarkCurrent makes it fast.
func New(config Config) *Resolver {
	standby := &sharedTier{}
	if config.Standby != nil { // A nil pointer in the interface would not count as nil.
		standby.shared = config.Standby
	}
	return &Resolver{
		log:       config.Log,
		budget:    config.Budget,
		cache:     newCache(config.Head, config.CacheBytes),
		shared:    &sharedTier{shared: config.Shared, offers: semaphore.NewWeighted(maxOffers)},
		standby:   standby,
		heads:     &headReader{log: config.Log},
		watch:     config.Watch,
		readSlots: semaphore.NewWeighted(storeReads),
	}
}

// Resolve gives a link's state. It fails with domain.ErrLinkNotFound only if the link
// had not been issued when the call began, and with ErrUnknown when it cannot tell.
func (r *Resolver) Resolve(ctx context.Context, code domain.Code) (Answer, error) {
	if answer, cached := r.Cached(code, time.Now()); cached {
		return answer, nil
	}
	defer r.waiting.Add(-1)
	if r.waiting.Add(1) > maxWaiting {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, overloadWait)
		defer cancel()
	}
	readsBefore := r.reads.Load()
	for range attempts {
		absent, err := r.confirmAbsent(ctx, code)
		if err != nil {
			return Answer{}, fmt.Errorf("%w: %w", ErrUnknown, err)
		}
		if absent {
			return Answer{Source: FromProcess}, domain.ErrLinkNotFound
		}
		found, err := await(ctx, r.fetch(ctx, code))
		if err != nil {
			return Answer{}, fmt.Errorf("%w: %w", ErrUnknown, err)
		}
		// This call may have joined a read that began before it. The visitor may know of a create or a change that
		// such a read missed. So it cannot prove a link absent, and is not used if a later revision is known.
		readSinceCall := found.readNumber > readsBefore
		age := time.Since(found.asOf)
		switch {
		case found.link == "":
			if readSinceCall {
				return Answer{Source: found.source}, domain.ErrLinkNotFound
			}
		case age < r.budget && (readSinceCall || !r.cache.superseded(found.link)):
			return Answer{Link: found.link.route(), Source: found.source, FreshFor: r.budget - age}, nil
		}
	}
	return Answer{}, fmt.Errorf("%w: every read was out of date on arrival", ErrUnknown)
}

// Cached answers only if the process itself has a state that is fresh at now, and never waits.
func (r *Resolver) Cached(code domain.Code, now time.Time) (Answer, bool) {
	link, age, ok := r.cache.get(code, now)
	if !ok || age >= r.budget {
		return Answer{}, false
	}
	if age > r.budget/2 {
		r.fetch(context.Background(), code) // Renew it in the background, before it runs out.
	}
	return Answer{Link: link.route(), Source: FromProcess, FreshFor: r.budget - age}, true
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

// StandbyFailures counts the reads of the standby that failed.
func (r *Resolver) StandbyFailures() uint64 { return r.standby.failures.Load() }

// HeadChecks counts the times that the head was read to confirm absences.
func (r *Resolver) HeadChecks() uint64 { return r.heads.count.Load() }

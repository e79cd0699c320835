package commands

import (
	"context"
	"hash/maphash"
	"sync"
	"time"

	"linkledger/eventstore"
)

// Observe tells the service of new records, so that a revoked key or a new rule takes effect sooner than CacheMaxAge.
func (s *Service) Observe(records []eventstore.Record) {
	for _, record := range records {
		switch _, isAccount := record.Stream.Account(); {
		case isAccount:
			s.accounts.forget(record.Stream)
		case record.Stream == eventstore.RuleStream:
			s.rules.forget(record.Stream)
		case record.Stream == eventstore.ShortDomainStream:
			s.domains.forget(record.Stream)
		}
	}
}

// A streamCache holds the states of a few streams, each for a bounded time.
type streamCache[S eventstore.State[S]] struct {
	maxAge time.Duration
	// worthKeeping bounds the cache's size. It leaves out streams that do not exist, since anyone can name those.
	worthKeeping func(S) bool

	mu      sync.RWMutex
	entries map[eventstore.Stream]cached[S]
	// changes counts the calls of forget. Streams share a fixed number of counters, so that one which changes often
	// keeps few others out of the cache.
	changes [1024]uint64
	seed    maphash.Seed
}

type cached[S any] struct {
	state S
	asOf  time.Time
}

func newStreamCache[S eventstore.State[S]](maxAge time.Duration, worthKeeping func(S) bool) *streamCache[S] {
	return &streamCache[S]{
		maxAge:       maxAge,
		worthKeeping: worthKeeping,
		entries:      map[eventstore.Stream]cached[S]{},
		seed:         maphash.MakeSeed(),
	}
}

func (c *streamCache[S]) changesOf(stream eventstore.Stream) *uint64 {
	return &c.changes[maphash.String(c.seed, string(stream))%uint64(len(c.changes))]
}

func (c *streamCache[S]) get(stream eventstore.Stream) (state S, fresh bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if entry := c.entries[stream]; time.Since(entry.asOf) < c.maxAge {
		return entry.state, true
	}
	return state, false
}

// load gives the cached state, or else reads the stream.
func (c *streamCache[S]) load(ctx context.Context, log eventstore.StreamReader, stream eventstore.Stream) (S, error) {
	if state, fresh := c.get(stream); fresh {
		return state, nil
	}
	return c.fill(ctx, log, stream)
}

// fill loads a stream and keeps its state. If it changed during the read, the state may already be out of
// date, so it is returned but not kept.
func (c *streamCache[S]) fill(ctx context.Context, log eventstore.StreamReader, stream eventstore.Stream) (S, error) {
	c.mu.RLock()
	changes := *c.changesOf(stream)
	began := time.Now()
	c.mu.RUnlock()
	state, err := eventstore.Load[S](ctx, log, stream)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && c.worthKeeping(state) && changes == *c.changesOf(stream) {
		c.entries[stream] = cached[S]{state: state, asOf: began}
	}
	return state, err
}

func (c *streamCache[S]) forget(stream eventstore.Stream) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, stream)
	*c.changesOf(stream)++
}

// Invalidate does nothing: unlike a block, a change to a key or a rule can wait for Observe.
func (*Service) Invalidate([]eventstore.Record) {}

// MarkCurrent does nothing: keys and rules are read again when they reach their age, whatever the follower has seen.
func (*Service) MarkCurrent(time.Time) {}

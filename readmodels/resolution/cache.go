package resolution

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"linkledger/domain"
	"linkledger/eventstore"
)

// maxAbsences bounds what a scan of random codes can occupy. Absences are kept apart so that they evict no link.
const maxAbsences = 50_000

// longAgo stands for a time that is not known. Unlike the zero time, it can be subtracted from.
const longAgo = math.MinInt64 / 4

// A cache is the process's own tier.
type cache struct {
	links    *table
	absences *otter.Cache[domain.Code, struct{}]
	// began is what the times of entries and of the watermark are counted from, on the monotonic clock.
	began     time.Time
	watermark atomic.Int64

	// mu orders fills against the follower, so that a slow read cannot land after the event that outdates it.
	mu     sync.Mutex
	seen   eventstore.Position
	recent *recentChanges
	issued issuedCodes
	// advanced is closed when seen next moves, if anyone is waiting for that.
	advanced chan struct{}
}

func newCache(head eventstore.Position, bytes uint64) *cache {
	c := &cache{
		links:    newTable(bytes),
		absences: otter.Must(&otter.Options[domain.Code, struct{}]{MaximumSize: maxAbsences}),
		began:    time.Now(),
		seen:     head,
		recent:   newRecentChanges(head),
	}
	c.watermark.Store(longAgo)
	return c
}

func (c *cache) offset(t time.Time) time.Duration { return max(t.Sub(c.began), longAgo) }

// get gives a cached state and how long before now it was last known to be current.
func (c *cache) get(code domain.Code, now time.Time) (entry, time.Duration, bool) {
	// The watermark is read first: a later one might cover an event that has just dropped this entry.
	watermark := time.Duration(c.watermark.Load())
	e, held := c.links.get(code)
	if !held {
		return "", 0, false
	}
	asOf := e.asOf()
	if e.followed() {
		asOf = max(asOf, watermark)
	}
	return e, max(c.offset(now)-asOf, 0), true
}

// judge gives the latest time at which a copy is known to have been current, and whether it has missed
// nothing that the follower has seen. The time is zero for no copy, and for one known to be out of date.
func (c *cache) judge(candidate Copy) (asOf time.Time, followed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if candidate.Link == nil || c.recent.latest(candidate.Link.Code) > candidate.Link.Revision {
		return time.Time{}, false
	}
	followed = c.recent.covers(candidate.Through)
	if watermark := c.began.Add(time.Duration(c.watermark.Load())); followed && watermark.After(candidate.AsOf) {
		return watermark, true
	}
	return candidate.AsOf, followed
}

// put gives a copy as an entry, and keeps that unless a newer one is known.
func (c *cache) put(kept Copy) entry {
	link := kept.Link
	c.mu.Lock()
	defer c.mu.Unlock()
	e := pack(link, c.offset(kept.AsOf), c.recent.covers(kept.Through))
	if held, ok := c.links.get(
		link.Code,
	); c.recent.latest(link.Code) <= link.Revision &&
		(!ok || held.revision() <= link.Revision) {
		c.links.put(e)
	}
	return e
}

func (c *cache) putAbsence(code domain.Code, through eventstore.Position) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent.covers(through) && c.recent.latest(code) == eventstore.NoStream {
		c.absences.Set(code, struct{}{})
	}
}

// absentThrough reports whether a link is known to be absent, and up to which position.
func (c *cache) absentThrough(code domain.Code) (eventstore.Position, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A link that this process has just appended is in recent before the follower brings it to the filter.
	if c.issued.lacks(code) && c.recent.latest(code) == eventstore.NoStream {
		return c.seen, true
	}
	_, absent := c.absences.GetIfPresent(code)
	return c.seen, absent
}

// behind gives nil if the follower has reached a position, and otherwise a channel that is closed when it next moves.
func (c *cache) behind(position eventstore.Position) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.seen.Before(position) {
		return nil
	}
	if c.advanced == nil {
		c.advanced = make(chan struct{})
	}
	return c.advanced
}

func (c *cache) learn(records []eventstore.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, record := range records {
		c.issued.add(record)
	}
}

func (c *cache) learnt() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.issued.whole = true
}

// superseded reports whether a later revision of the link is known to exist.
func (c *cache) superseded(e entry) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recent.latest(e.code()) > e.revision()
}

// changedLately reports whether the follower remembers a change to the link, other than its creation.
func (c *cache) changedLately(code domain.Code) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recent.latest(code) > 0
}

func (c *cache) position() eventstore.Position {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.seen
}

func (c *cache) observe(records []eventstore.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, record := range records {
		c.outdate(record)
		c.issued.add(record)
		c.seen = record.Position
	}
	if c.advanced != nil {
		close(c.advanced)
		c.advanced = nil
	}
}

func (c *cache) invalidate(records []eventstore.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, record := range records {
		c.outdate(record)
	}
}

// outdate drops whatever is older than the record. It needs only the stream and the revision, so no event can stop it.
func (c *cache) outdate(record eventstore.Record) {
	code, ok := record.Stream.Link()
	if !ok {
		return
	}
	c.recent.note(code, record.Revision, c.seen)
	c.absences.Invalidate(code)
	if held, ok := c.links.get(code); ok && held.revision() < record.Revision {
		c.links.remove(code)
	}
}

func (c *cache) markCurrent(asOf time.Time) { c.watermark.Store(int64(c.offset(asOf))) }

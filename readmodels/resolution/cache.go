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

// A cache is the process's own tier: the links that it holds, and what the follower has told it.
type cache struct {
	links    *table
	absences *otter.Cache[domain.Code, struct{}]
	// began is what the times of entries and of the watermark are counted from, on the monotonic clock.
	began     time.Time
	watermark atomic.Int64

	// mu guards the fields below, and is held to change links or absences. Without it, a slow read could be
	// cached just after the follower had dealt with the event that outdates it.
	mu sync.Mutex
	// seen is the position that the follower has reached.
	seen   eventstore.Position
	recent *recentChanges
	issued issuedCodes
	// moved is closed when seen next moves. It is nil while nobody is waiting for that.
	moved chan struct{}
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

// offset gives a time in the form that entries and the watermark hold.
func (c *cache) offset(t time.Time) time.Duration { return max(t.Sub(c.began), longAgo) }

// get gives a cached state and how long before now it was last known to be current.
func (c *cache) get(code domain.Code, now time.Time) (entry, time.Duration, bool) {
	// Read the watermark before the entry. Otherwise the follower could drop the entry and publish a new watermark in
	// between, and the outdated entry would pass for current.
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

// freshnessOf gives the latest time at which a copy is known to have been current, and whether it is followed: that
// is, whether it holds every event of its link that the follower has seen.
// The time is zero if there is no copy, or if it is known to be out of date.
func (c *cache) freshnessOf(found Copy) (asOf time.Time, followed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found.Link == nil || c.recent.latest(found.Link.Code) > found.Link.Revision {
		return time.Time{}, false
	}
	// No later revision is remembered. That proves that there is none only if the memory reaches back to the copy.
	followed = c.recent.covers(found.Through)
	watermark := c.began.Add(time.Duration(c.watermark.Load()))
	if followed && watermark.After(found.AsOf) {
		return watermark, true
	}
	return found.AsOf, followed
}

// put gives a copy as an entry, and caches that unless a later revision is known.
func (c *cache) put(found Copy) entry {
	link := found.Link
	c.mu.Lock()
	defer c.mu.Unlock()
	e := pack(link, c.offset(found.AsOf), c.recent.covers(found.Through))
	held, isHeld := c.links.get(link.Code)
	holdsLater := isHeld && held.revision() > link.Revision
	if !holdsLater && c.recent.latest(link.Code) <= link.Revision {
		c.links.put(e)
	}
	return e
}

// putAbsence notes that a code had not been issued as of a position, if it is certain not to have been issued between
// there and where the follower is now.
func (c *cache) putAbsence(code domain.Code, through eventstore.Position) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent.covers(through) && c.recent.latest(code) == eventstore.NoStream {
		c.absences.Set(code, struct{}{})
	}
}

// absentThrough gives the follower's position, and whether the code is known not to have been issued up to there.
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

// nextMoveBefore gives a channel that is closed when the follower next moves, or nil if it has reached the position.
func (c *cache) nextMoveBefore(position eventstore.Position) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.seen.Before(position) {
		return nil
	}
	if c.moved == nil {
		c.moved = make(chan struct{})
	}
	return c.moved
}

func (c *cache) addIssued(codes []domain.Code) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, code := range codes {
		c.issued.add(code)
	}
}

func (c *cache) markIssuedComplete() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.issued.complete = true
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
		c.dropOutdated(record)
		if code, issues := record.IssuedLink(); issues {
			c.issued.add(code)
		}
		c.seen = record.Position
	}
	if c.moved != nil {
		close(c.moved)
		c.moved = nil
	}
}

func (c *cache) invalidate(records []eventstore.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, record := range records {
		c.dropOutdated(record)
	}
}

// dropOutdated drops what the cache holds of a link from before the record, and remembers the change. It reads only
// the stream and the revision, so it works even for an event that cannot be decoded.
func (c *cache) dropOutdated(record eventstore.Record) {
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

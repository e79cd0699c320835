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

// An entry is a cached state. It is never changed once stored.
type entry struct {
	link *domain.Link
	asOf time.Time
	// followed means that the entry has missed none of the events that the follower has seen. It will
	// be dropped when the follower sees another, so until then the follower's watermark holds for it too.
	followed bool
}

// A cache is the process's own tier.
type cache struct {
	links     *otter.Cache[domain.Code, entry]
	absences  *otter.Cache[domain.Code, struct{}]
	watermark atomic.Pointer[time.Time]

	// mu orders fills against the follower, so that a slow read cannot land after the event that outdates it.
	mu     sync.Mutex
	seen   eventstore.Position
	recent *recentChanges
}

func newCache(head eventstore.Position, bytes uint64) *cache {
	c := &cache{
		links:    otter.Must(&otter.Options[domain.Code, entry]{MaximumWeight: bytes, Weigher: weigh}),
		absences: otter.Must(&otter.Options[domain.Code, struct{}]{MaximumSize: maxAbsences}),
		seen:     head,
		recent:   newRecentChanges(head),
	}
	c.watermark.Store(&time.Time{})
	return c
}

// weigh estimates an entry's bytes.
func weigh(_ domain.Code, e entry) uint32 {
	const fixed, perTag, perBlock = 450, 48, 256
	return uint32(fixed + len(e.link.URL) + len(e.link.Title) + perTag*len(e.link.Tags) + perBlock*len(e.link.Blocks))
}

// get gives a cached state and how long ago it was last known to be current.
func (c *cache) get(code domain.Code) (*domain.Link, time.Duration, bool) {
	// The watermark is read first: a later one might cover an event that has just dropped this entry.
	watermark := *c.watermark.Load()
	e, ok := c.links.GetIfPresent(code)
	if e.followed && watermark.After(e.asOf) {
		e.asOf = watermark
	}
	return e.link, time.Since(e.asOf), ok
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
	if watermark := *c.watermark.Load(); followed && watermark.After(candidate.AsOf) {
		return watermark, true
	}
	return candidate.AsOf, followed
}

// put keeps a copy, unless a newer one is known.
func (c *cache) put(kept Copy) {
	link := kept.Link
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent.latest(link.Code) > link.Revision {
		return
	}
	if held, ok := c.links.GetIfPresent(link.Code); ok && held.link.Revision > link.Revision {
		return
	}
	c.links.Set(link.Code, entry{link: link, asOf: kept.AsOf, followed: c.recent.covers(kept.Through)})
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
	seen := c.position()
	_, absent := c.absences.GetIfPresent(code)
	return seen, absent
}

// superseded reports whether a later revision of the link is known to exist.
func (c *cache) superseded(link *domain.Link) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recent.latest(link.Code) > link.Revision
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
		c.seen = record.Position
	}
}

func (c *cache) expect(records []eventstore.Record) {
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
	if held, ok := c.links.GetEntryQuietly(code); ok && held.Value.link.Revision < record.Revision {
		c.links.Invalidate(code)
	}
}

func (c *cache) vouch(asOf time.Time) { c.watermark.Store(&asOf) }

func (c *cache) distrust() {
	c.mu.Lock()
	defer c.mu.Unlock()
	// No copy reaches the end of all positions, so none is followed again; and reads claim to hold nothing but themselves.
	c.seen, c.recent = eventstore.Position{}, newRecentChanges(eventstore.Position{Commit: math.MaxUint64})
	c.links.InvalidateAll()
	c.absences.InvalidateAll()
}

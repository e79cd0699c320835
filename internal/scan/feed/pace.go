package feed

import (
	"errors"
	"net"
	"os"
	"time"

	"linkledger/internal/datadir/atomicfile"
)

// fetchGap is the time that URLhaus asks for between two fetches. Other publishers are given the same.
const fetchGap = 5 * time.Minute

// A pace keeps a gap between the fetches of one feed, whether or not they succeed. The time of the last is in a file,
// so the gap also holds across restarts, and among processes that share the folder.
type pace struct {
	gap  time.Duration
	path string
	// last stands in for the file when that cannot be written.
	last time.Time
}

// wait gives the time until the feed may be fetched.
func (p *pace) wait() time.Duration {
	wait := time.Until(p.last.Add(p.gap))
	text, _ := os.ReadFile(p.path) // With no file, or a damaged one, no earlier fetch is known.
	// A time in the future is from before the clock was set back, and could hold the feed up for any length of time.
	if stored, err := time.Parse(time.RFC3339Nano, string(text)); err == nil && !stored.After(time.Now()) {
		wait = max(wait, time.Until(stored.Add(p.gap)))
	}
	return max(wait, 0)
}

// record runs a fetch. It notes the time before, in case the process dies, and again after. A fetch that made no
// connection does not count, so a feed soon loads once the network is up.
func (p *pace) record(fetch func() ([]byte, error)) ([]byte, error) {
	if p.gap == 0 {
		return fetch()
	}
	p.note(time.Now())
	content, err := fetch()
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		p.note(time.Time{})
	} else {
		p.note(time.Now())
	}
	return content, err
}

func (p *pace) note(fetchedAt time.Time) {
	p.last = fetchedAt
	// If this fails, so does saving the feed beside it, which is reported.
	_ = atomicfile.Write(p.path, []byte(fetchedAt.Format(time.RFC3339Nano)))
}

package safebrowsing

import (
	"sync"
	"time"
)

const probeEvery = 5 * time.Second

// An outage lasts from a failed search until one succeeds.
type outage struct {
	mu        sync.Mutex
	ongoing   bool
	nextProbe time.Time
}

func (o *outage) set(ongoing bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.ongoing = ongoing
}

// status tells one caller in every probeEvery to find out whether the outage is over.
func (o *outage) status(now time.Time) (ongoing, probe bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	probe = o.ongoing && !now.Before(o.nextProbe)
	if probe {
		o.nextProbe = now.Add(probeEvery)
	}
	return o.ongoing, probe
}

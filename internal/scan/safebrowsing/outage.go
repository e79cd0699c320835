package safebrowsing

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"
)

const (
	// probeEvery is the pause between searches of a service that gives no answer.
	probeEvery = 5 * time.Second
	// These are from https://developers.google.com/safe-browsing/v4/request-frequency.
	firstBackOff = 15 * time.Minute
	maxBackOff   = 24 * time.Hour
)

// An outage lasts from a failed search until one succeeds. During it, searches are sent only now and then, as probes.
type outage struct {
	mu sync.Mutex
	// cause is the latest failure, or nil if there is no outage.
	cause     error
	nextProbe time.Time
	// backOffs counts the statuses other than 200 in a row, and backOffEnd is when the pause for the last one ends.
	backOffs   int
	backOffEnd time.Time
}

// admit gives an error if no search may be sent now. In an outage it admits one caller after each pause, as a probe.
func (o *outage) admit(now time.Time) (isProbe bool, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cause == nil {
		return false, nil
	}
	if now.Before(o.nextProbe) {
		until := o.nextProbe.UTC().Format(time.RFC3339)
		return false, fmt.Errorf("not asking Safe Browsing until %s, after a failure: %w", until, o.cause)
	}
	o.nextProbe = now.Add(probeEvery)
	return true, nil
}

// note takes the outcome of a search. One that ends during a back-off was sent before it, and changes nothing.
func (o *outage) note(now time.Time, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if now.Before(o.backOffEnd) {
		return
	}
	o.cause = err
	o.nextProbe = now.Add(probeEvery)
	if err == nil {
		o.backOffs = 0
	} else if refusal, ok := errors.AsType[*statusError](err); ok {
		o.backOffs++
		o.backOffEnd = now.Add(backOff(o.backOffs, refusal.retryAfter))
		o.nextProbe = o.backOffEnd
	}
}

// backOff gives the pause after the nth status in a row: what the answer asked for, or else what Google's formula does.
func backOff(n int, retryAfter time.Duration) time.Duration {
	if retryAfter > 0 {
		return min(retryAfter, maxBackOff)
	}
	const doublingsPastMax = 7
	least := firstBackOff << min(n-1, doublingsPastMax)
	return min(least+rand.N(least), maxBackOff) //nolint:gosec // It only keeps clients from returning together.
}

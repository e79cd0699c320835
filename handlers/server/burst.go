package server

import (
	"sync/atomic"
	"time"
)

const (
	// slowYield is longer than deciding a burst of visits takes. A yield that lasts so long has let a long job run,
	// such as checking a password, which the scheduler interrupts only every 10 ms.
	slowYield = 8 * time.Millisecond
	// burstPause is how long no visit yields after that. It outlasts checking a password on a busy core.
	burstPause = 500 * time.Millisecond
)

// bursts has each answer wait until the other visits that have arrived are decided. The answers then leave together,
// which wakes a proxy on the same machine once, and not for each. Its zero value is ready to use.
type bursts struct {
	pausedUntil atomic.Pointer[time.Time]
}

// join calls yield, unless that has lately been slow.
func (b *bursts) join(yield func()) {
	began := time.Now()
	if until := b.pausedUntil.Load(); until != nil && began.Before(*until) {
		return
	}
	yield()
	if time.Since(began) >= slowYield {
		b.pausedUntil.Store(new(time.Now().Add(burstPause)))
	}
}

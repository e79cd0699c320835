package sqlite

import (
	"runtime"
	"time"
)

// spell is how long a pacer works between rests, and how long it rests.
const spell = time.Millisecond

// A pacer lets requests in during a long job. With only one thread, Go looks at the network just every 10 ms while a
// goroutine has work to do, and yielding does not change that. With more threads a pacer does nothing.
type pacer struct {
	hasOneThread bool
	rested       time.Time
}

func newPacer() *pacer { return &pacer{hasOneThread: runtime.GOMAXPROCS(0) == 1, rested: time.Now()} }

func (p *pacer) restIfDue() {
	if p.hasOneThread && time.Since(p.rested) > spell {
		time.Sleep(spell)
		p.rested = time.Now()
	}
}

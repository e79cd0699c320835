//go:build linux

package e2e

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/internal/testing/testlog"
)

const (
	// Each tick begins one command, and visitsPerTick visits to each redirect process.
	tick          = 25 * time.Millisecond
	visitsPerTick = 2
	ticksPerFault = 20
	// clientsEach bounds the requests that wait for one process. It is too few to be shed.
	clientsEach = 100
	hotLinks    = 20
)

// A load is the clients. It goes by the clock and not by answers, so requests go on arriving while others hang.
type load struct {
	rig     *rig
	journal *journal
	ticks   atomic.Int64
	stop    func()

	mu sync.Mutex
	// codes are those of acknowledged links, oldest first.
	codes []string
}

func startLoad(r *rig, seed uint64) *load {
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	l := &load{rig: r, journal: &journal{counts: map[string]int{}}, stop: func() {
		cancel()
		running.Wait()
	}}
	begin := func(clients chan struct{}, work func()) {
		select {
		case clients <- struct{}{}:
			running.Go(func() {
				work()
				<-clients
			})
		default:
		}
	}
	commanders, visitors := make(chan struct{}, clientsEach), map[*node]chan struct{}{}
	for _, n := range r.redirectNodes {
		visitors[n] = make(chan struct{}, clientsEach)
	}
	// Each request has a generator of its own, so what it does depends on the seed and not on the order of answers.
	seeds := rand.New(rand.NewPCG(seed, 1))
	next := func() *rand.Rand { return rand.New(rand.NewPCG(seeds.Uint64(), 0)) }
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(tick) {
			number, random := l.ticks.Add(1), next()
			begin(commanders, func() { l.command(ctx, number, random) })
			for _, n := range r.redirectNodes {
				for range visitsPerTick {
					if code, ok := l.pick(next()); ok {
						begin(visitors[n], func() { l.visit(n, code) })
					}
				}
			}
		}
	})
	return l
}

func (l *load) remember(code string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.codes = append(l.codes, code)
}

// pick favours a few links that are always cached, and the newest. Those are visited only for
// a moment, so that clicks lost in one fault cannot hide clicks that another doubled.
func (l *load) pick(random *rand.Rand) (code string, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from := l.codes
	if len(from) == 0 {
		return "", false
	}
	switch roll := random.IntN(10); {
	case roll < 5:
		from = from[:min(len(from), hotLinks)]
	case roll < 9:
		from = from[max(0, len(from)-hotLinks):]
	}
	return from[random.IntN(len(from))], true
}

// awaitProgress waits until commands succeed and every process redirects.
func (l *load) awaitProgress() {
	wanted := map[string]int{string(creating): 8, string(blocking): 1}
	for _, n := range l.rig.redirectNodes {
		wanted["redirected by "+n.name] = 20
	}
	for what := range wanted {
		wanted[what] += l.journal.count(what)
	}
	l.await(wanted)
}

// awaitEnoughWork makes sure that there is something to judge. A slow machine only takes longer.
func (l *load) awaitEnoughWork() {
	l.await(map[string]int{
		string(creating): 100, "keyed retry": 20, string(retargeting): 20, string(blocking): 20, string(unblocking): 20,
		"visit 302": 500, "visit 404": 10, "visit 410": 10, "visit 451": 50,
	})
}

func (l *load) await(counts map[string]int) {
	for what, least := range counts {
		testlog.Eventually(l.rig.t, "the clients have seen enough of "+what, func() bool {
			return l.journal.count(what) >= least
		})
	}
}

package simulation

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"linkledger/internal/recovery"
)

// settleTime is long enough for every call under way to time out, and for each process to check its stores afresh.
const settleTime = 8 * time.Second

// A world is one run: the stores, the machines, and a journal of what happened. It must be made and run in a synctest
// bubble.
type world struct {
	seed   uint64
	defect defect

	primary          primary
	standby          standby
	redis, dashboard *readModel
	// machines all answer visits. Those in apis also take commands.
	machines, apis []*machine

	journal *journal
	// faulty is set while faults are being injected.
	faulty atomic.Bool
}

// A defect breaks a process on purpose, as it is assembled.
type defect func(*machine, *wiring)

func noDefect(*machine, *wiring) {}

func newWorld(seed uint64, broken defect) *world {
	const ample, tiny = 1 << 20, 0
	d := newDice(seed, "world")
	w := &world{
		seed:      seed,
		defect:    broken,
		redis:     newReadModel(recovery.Resolution, 1+d.below(3)),
		dashboard: newReadModel(recovery.Dashboard, 1),
		journal:   newJournal(),
	}
	for i, given := range []roles{
		{api: true, worker: true, cacheBytes: ample},
		{api: true, worker: d.oneIn(2), cacheBytes: ample},
		{api: true, hasStandby: d.oneIn(2), cacheBytes: tiny},
		{hasStandby: true, cacheBytes: pick(d, []uint64{ample, tiny})},
	} {
		m := w.newMachine(fmt.Sprint("m", i+1), given)
		w.machines = append(w.machines, m)
		if m.api {
			w.apis = append(w.apis, m)
		}
	}
	return w
}

func (w *world) newMachine(name string, given roles) *machine {
	return &machine{roles: given, name: name, world: w, dice: newDice(w.seed, name), kills: make(chan struct{}, 1)}
}

// run puts the machines under load and faults, lets them settle, and tries them once more.
func (w *world) run(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	for _, m := range w.machines {
		go m.run(ctx)
	}
	go w.standby.replicate(ctx, &w.primary, newDice(w.seed, "standby"))

	clients := &clients{world: w}
	loaded, stopLoad := context.WithCancel(ctx)
	var load sync.WaitGroup
	load.Go(func() { clients.run(loaded) })
	time.Sleep(3 * time.Second)
	injectFaults(ctx, w)
	time.Sleep(budget)
	stopLoad()
	load.Wait()

	time.Sleep(settleTime - budget)
	w.journal.settle()
	clients.changeOnEveryMachine(ctx)
	time.Sleep(budget)
	clients.visitEverything(ctx)

	stop()
	time.Sleep(time.Minute) // A bubble must outlast its goroutines.
	synctest.Wait()
}

// sleep waits, and reports whether the context is still alive.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

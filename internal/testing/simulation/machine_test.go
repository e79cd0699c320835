package simulation

import (
	"context"
	"sync/atomic"
	"time"

	"linkledger/eventstore"
	"linkledger/internal/recovery"
)

// roles say what a machine does besides answering visits.
type roles struct {
	api, worker bool
	// hasStandby gives it a standby to read.
	hasStandby bool
	cacheBytes uint64
}

// A machine runs one program after another, as a service manager does.
type machine struct {
	roles
	name    string
	world   *world
	network network
	dice    *dice

	// process is nil while the machine answers 503.
	process atomic.Pointer[process]
	kills   chan struct{}
}

// kill ends the program at once, with all that it remembers. Another starts soon after.
func (m *machine) kill() {
	select {
	case m.kills <- struct{}{}:
	default:
	}
}

func (m *machine) run(ctx context.Context) {
	for number := 1; ctx.Err() == nil; number++ {
		running, stop := context.WithCancel(ctx)
		go m.serve(running, program{machine: m.name, number: number})
		select {
		case <-m.kills:
		case <-ctx.Done():
		}
		stop()
		sleep(ctx, m.dice.between(10*time.Millisecond, time.Second))
	}
}

// A program is one run of serve.
type program struct {
	machine string
	number  int
}

// serve does what internal/app's does. It drops a process whose guard has stopped, and assembles another once the
// stores, and what the last one saw, fit the log.
func (m *machine) serve(ctx context.Context, self program) {
	const retryInterval = 500 * time.Millisecond
	var earlier []recovery.Store
	for {
		alive, drop := context.WithCancel(ctx)
		if p, err := m.assemble(alive, self, earlier); err == nil {
			m.world.journal.note("%s serves", m.name)
			m.process.Store(p)
			select {
			case <-p.guard.Stopped():
				m.world.journal.stopped(m.name, p.guard.Cause())
				earlier = []recovery.Store{p.guard.AsStore()}
			case <-ctx.Done():
			}
			m.process.CompareAndSwap(p, nil)
		}
		drop()
		if !sleep(ctx, retryInterval) {
			return
		}
	}
}

// take gives the process that handles a request which arrives now, or nil if there is none.
func (m *machine) take() *process {
	m.network.paused.waitOut()
	return m.process.Load()
}

// connect opens a connection that lasts as long as the context.
func (m *machine) connect(ctx context.Context, to *server) *connection {
	return &connection{world: m.world, machine: m.name, network: &m.network, server: to, dice: m.dice, closed: ctx}
}

func (m *machine) openLog(ctx context.Context) eventstore.Store {
	p := &m.world.primary
	return remoteLog{connection: m.connect(ctx, &p.server), primary: p, store: p.log.Open()}
}

func (m *machine) openModel(ctx context.Context, model *readModel) remoteModel {
	remote := remoteModel{readModel: model}
	for _, shard := range model.shards {
		remote.connections = append(remote.connections, m.connect(ctx, &shard.server))
	}
	return remote
}

// usesDashboard is false for a machine that only redirects.
func (r roles) usesDashboard() bool { return r.api || r.worker }

// openModels opens the read models that the machine uses. The first is Redis.
func (m *machine) openModels(ctx context.Context) []remoteModel {
	models := []remoteModel{m.openModel(ctx, m.world.redis)}
	if m.usesDashboard() {
		models = append(models, m.openModel(ctx, m.world.dashboard))
	}
	return models
}

func storesOf(models []remoteModel) (stores []recovery.Store) {
	for _, model := range models {
		stores = append(stores, model.asStore())
	}
	return stores
}

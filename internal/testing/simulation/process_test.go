package simulation

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/projections"
	"linkledger/readmodels/resolution"
)

// The settings, as internal/app derives them from this takedown budget.
const (
	budget          = 4 * time.Second
	poll            = 500 * time.Millisecond
	trustFor        = time.Second
	monitorInterval = 2 * time.Second
	tailRest        = 10 * time.Millisecond
	baseURL         = "https://short.example"
)

// A process is the product's own parts, wired as internal/app wires them.
type process struct {
	program  program
	ledger   domain.Ledger
	guard    *recovery.Guard
	resolver *resolution.Resolver
	commands *commands.Service
	// jobs run for as long as the process does.
	jobs []func(context.Context)
}

// A wiring is what a process is about to be made of. A test of the checks breaks it.
type wiring struct {
	// log is what the process's parts use, and unguarded is the same without its guard.
	log, unguarded eventstore.Store
	// resolverLog is the part of log that the resolver reads.
	resolverLog resolution.Log
	// onRewind is told when the tail finds that the log has lost an event.
	onRewind func(eventstore.Bookmark)
	process  *process
}

// assemble makes a process, and runs its jobs until the context ends.
func (m *machine) assemble(ctx context.Context, self program, earlier []recovery.Store) (*process, error) {
	logger := slog.New(slog.DiscardHandler)
	log := recovery.Log{Store: m.openLog(ctx)}
	models := m.openModels(ctx)
	inspection, err := recovery.Check(ctx, log, slices.Concat(storesOf(models), earlier))
	if err != nil {
		return nil, err
	}
	if err := inspection.CheckServable(ctx, logger); err != nil {
		return nil, err
	}
	p := &process{program: self}
	if p.ledger, err = inspection.StartLogIfNew(ctx, log.Store); err != nil {
		return nil, err
	}
	head, err := log.Store.Newest(ctx)
	if err != nil {
		return nil, err
	}
	_ = inspection.Label(ctx, p.ledger) // The monitor tries again.

	p.guard = recovery.NewGuard(log.Store, p.ledger, head, trustFor)
	monitor := recovery.NewMonitor(p.guard, "", inspection, logger)
	p.jobs = append(p.jobs, p.guard.Run, func(ctx context.Context) { monitor.Run(ctx, monitorInterval) })
	wired := wiring{log: p.guard, unguarded: log.Store, resolverLog: p.guard, onRewind: p.guard.ReportLost, process: p}
	m.world.defect(m, &wired)

	m.addResolver(ctx, wired, head, sharedTier{remoteModel: models[0], epoch: p.ledger.Epoch})
	if err := p.addCommands(wired.log); err != nil {
		return nil, err
	}
	tail := projections.NewTail(head, wired.onRewind, p.commands, p.resolver).NewRunner(wired.log, poll, logger)
	tail.MaxRest = tailRest
	p.jobs = append(p.jobs, tail.Run)
	if m.worker {
		p.addProjections(wired.log, models, logger)
	}
	for _, job := range p.jobs {
		go job(ctx)
	}
	return p, nil
}

func (m *machine) addResolver(ctx context.Context, wired wiring, head eventstore.Bookmark, shared resolution.Shared) {
	p := wired.process
	config := resolution.Config{
		Log: wired.resolverLog, Shared: shared, Head: head.Position, Budget: budget, CacheBytes: m.cacheBytes,
		Watch: p.guard.Watch,
	}
	if m.hasStandby {
		near := remoteStandby{connection: m.connect(ctx, &m.world.standby.server), standby: &m.world.standby}
		config.Standby = resolution.NewStandby(near, wired.log)
		p.jobs = append(p.jobs, func(ctx context.Context) {
			for sleep(ctx, poll/2) {
				_ = config.Standby.Advance(ctx) // The primary is read in its place.
			}
		})
	}
	p.resolver = resolution.New(config)
	p.jobs = append(p.jobs, func(ctx context.Context) { p.resolver.Learn(ctx, wired.log) })
}

func (p *process) addCommands(log eventstore.Store) error {
	destinations, err := domain.NewDestinationPolicy(baseURL, false)
	if err != nil {
		return err
	}
	shortURLs, err := domain.NewShortURLs(baseURL)
	if err != nil {
		return err
	}
	p.commands, err = commands.New(commands.Config{
		Store:        log,
		Log:          p.ledger.LogStarted,
		Destinations: destinations,
		ShortURLs:    shortURLs,
		CacheMaxAge:  budget,
		Appended:     p.resolver.Invalidate,
	})
	return err
}

func (p *process) addProjections(log eventstore.Store, models []remoteModel, logger *slog.Logger) {
	for _, model := range models {
		tier := sharedTier{remoteModel: model, epoch: p.ledger.Epoch}
		for index := range model.shards {
			projection := shardProjection{sharedTier: tier, index: index, log: log}
			runner := projections.NewRunner(log, projection, poll, logger)
			runner.MaxRest = poll / 2
			p.jobs = append(p.jobs, runner.Run)
		}
	}
}

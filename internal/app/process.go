package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"linkledger/audit"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers"
	"linkledger/handlers/api"
	"linkledger/handlers/pages"
	"linkledger/handlers/redirect"
	"linkledger/internal/adminkey"
	"linkledger/internal/metrics"
	"linkledger/internal/workers"
	"linkledger/projections"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/resolution"
)

// probeTimeout bounds the reads behind readiness and metrics.
const probeTimeout = 2 * time.Second

// A process is the parts of one serve.
type process struct {
	settings Settings
	logger   *slog.Logger
	metrics  *metrics.Metrics
	started  Started
	router   handlers.Router
	jobs     []func(context.Context)
	opened   closers

	log      eventstore.Store
	ledger   domain.LogStarted
	tables   *dashboard.Tables
	queries  *dashboard.Queries
	commands *commands.Service
	resolver *resolution.Resolver
}

func newProcess(settings Settings, logger *slog.Logger) *process {
	return &process{
		settings: settings, logger: logger, metrics: metrics.New(),
		router: handlers.Router{Pages: pages.New(), Contact: settings.Contact},
	}
}

func (p *process) assemble(ctx context.Context) error {
	base, err := parseBaseURL(cmp.Or(p.settings.BaseURL, p.started.Address))
	if err != nil {
		return err
	}
	p.started.BaseURL, p.router.BasePath = base.String(), base.Path
	if p.log, err = openLog(ctx, p.settings); err != nil {
		return err
	}
	p.opened.add(p.log)
	if p.ledger, err = commands.StartLog(ctx, p.log); err != nil {
		return err
	}
	head, err := p.log.Head(ctx)
	if err != nil {
		return err
	}
	p.addRedirects(head)
	if err := p.addCommands(ctx); err != nil {
		return err
	}
	p.addTail(head)
	if err := p.addWorker(ctx); err != nil {
		return err
	}
	return p.addAPI(ctx)
}

func (p *process) addRedirects(head eventstore.Position) {
	p.resolver = resolution.New(resolution.Config{
		Log: p.log, Head: head, Budget: time.Duration(p.settings.TakedownBudget), CacheBytes: uint64(p.settings.CacheMB) << 20,
	})
	p.metrics.WatchResolver(p.resolver)
	p.router.Visits = redirect.New(redirect.Config{
		Resolver: p.resolver, Observer: p.metrics, Pages: p.router.Pages, Logger: p.logger, BaseURL: p.started.BaseURL, Contact: p.settings.Contact,
	})
}

func (p *process) addCommands(ctx context.Context) error {
	destinations, err := domain.NewDestinationPolicy(p.started.BaseURL, p.settings.AllowPrivateDestinations)
	if err != nil {
		return fmt.Errorf("--base-url is %w", err)
	}
	if p.tables, err = openDashboard(ctx, p.settings, p.ledger.Epoch); err != nil {
		return err
	}
	p.opened.add(p.tables)
	p.queries = dashboard.NewQueries(p.tables, p.log)
	p.commands, err = commands.New(commands.Config{
		Store: p.log, Log: p.ledger, Destinations: destinations, Links: p.queries, Retention: p.settings.retention(),
		AdminKey: p.settings.AdminKey, KeyMaxAge: time.Duration(p.settings.TakedownBudget), Appended: p.resolver.Expect,
	})
	return err
}

// addTail follows the log for the process's own caches.
func (p *process) addTail(head eventstore.Position) {
	runner := p.follow("process", projections.NewTail(head, func(records []eventstore.Record) {
		p.resolver.Observe(records)
		p.commands.Observe(records)
	}, p.resolver.Vouch))
	p.router.Ready = func(context.Context) error {
		if runner.Lag() >= time.Duration(p.settings.TakedownBudget) {
			return errors.New("the log has not been followed for a whole takedown budget")
		}
		return nil
	}
}

func (p *process) addWorker(ctx context.Context) error {
	emptied, err := p.tables.Adopt(ctx)
	if err != nil {
		return fmt.Errorf("prepare the dashboard: %w", err)
	}
	if emptied {
		p.logger.WarnContext(ctx, "the dashboard came from another log or release, and is being built again")
	}
	p.follow(dashboardName, p.tables)
	upkeep := workers.Upkeep{Dashboard: p.tables, Commands: p.commands, Retention: p.settings.retention(), Logger: p.logger}
	p.jobs = append(p.jobs, upkeep.Run)
	return nil
}

func (p *process) addAPI(ctx context.Context) error {
	var err error
	p.started.NewAdminKey, err = adminkey.Make(p.settings.DataDir, func(save func(domain.APIKey) error) (domain.APIKey, error) {
		return p.commands.SetUpAdmin(ctx, save)
	})
	if err != nil {
		return fmt.Errorf("set up the admin account: %w", err)
	}
	p.router.API = api.New(api.Config{
		Commands: p.commands, Dashboard: p.queries, Audit: audit.NewReader(p.log), BaseURL: p.started.BaseURL, Observer: p.metrics, Logger: p.logger,
	})
	p.metrics.WatchIDs(func() (domain.ID, error) {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		block, _, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, p.log, eventstore.IDStream)
		return block.End(), err
	})
	return nil
}

func (p *process) follow(name string, model projections.Model) *projections.Runner {
	runner := projections.NewRunner(p.log, model, p.settings.poll(), p.logger.With("projection", name))
	p.metrics.WatchProjection(name, runner)
	p.jobs = append(p.jobs, runner.Run)
	return runner
}

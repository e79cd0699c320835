package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"linkledger/audit"
	"linkledger/clickhouse"
	"linkledger/clicks"
	"linkledger/clicks/redisstream"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers"
	"linkledger/handlers/pages"
	"linkledger/handlers/redirect"
	"linkledger/internal/datadir/clickspool"
	"linkledger/internal/datadir/reserve"
	"linkledger/internal/jobs/clickmove"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/limits"
	"linkledger/internal/metrics"
	"linkledger/internal/recovery"
	"linkledger/internal/scan"
	"linkledger/internal/sidetable"
	"linkledger/projections"
	"linkledger/queries"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/resolution"
	redismodel "linkledger/readmodels/resolution/redis"
)

// probeTimeout bounds the reads behind readiness and metrics.
const probeTimeout = 2 * time.Second

// A process is the parts that serve one epoch of a log.
type process struct {
	settings Settings
	logger   *slog.Logger
	metrics  *metrics.Metrics
	started  Started
	router   handlers.Router
	jobs     []func(context.Context)
	opened   closers
	// stop ends the jobs and closes the stores. It is set by start.
	stop func(context.Context) error

	// reserve is nil unless the log is in the data folder.
	reserve *reserve.Reserve
	// reopen is closed when the stores should be opened again. It is nil if that will never be needed.
	reopen chan struct{}

	// remembered is what an earlier process of the same run saw of the log.
	remembered []recovery.Store
	guard      *recovery.Guard
	monitor    *recovery.Monitor

	log    eventstore.Store
	ledger domain.Ledger
	// head is where the log ended before any cache was filled.
	head     eventstore.Bookmark
	shared   *redismodel.Model
	tables   *dashboard.Tables
	queries  *dashboard.Queries
	commands *commands.Service
	reads    *queries.Service
	// quota is nil unless one applies.
	quota    queries.Quota
	resolver *resolution.Resolver
	// dashboardRunner is nil unless the process is a worker.
	dashboardRunner *projections.Runner

	side    *sidetable.Table
	limiter *limits.Limiter
	screen  scan.Screen

	tree   *audit.Tree
	notary *signing.Notary
	prover audit.Prover

	clickStore  clickmove.WatchedStore
	clickHouse  *clickhouse.Database // the click store, if that is ClickHouse
	clickMove   *clickmove.Move
	spool       clickspool.Spool
	clickStream *redisstream.Stream
	recorder    *clicks.Recorder
}

func newProcess(settings Settings, started Started, remembered []recovery.Store, logger *slog.Logger) *process {
	return &process{
		settings:   settings,
		started:    started,
		remembered: remembered,
		logger:     logger,
		metrics:    metrics.New(),
	}
}

// assemble opens what the process's roles need, and nothing else: a redirect process never touches the dashboard.
func (p *process) assemble(ctx context.Context) error {
	base, err := parseBaseURL(cmp.Or(p.settings.BaseURL, p.started.Address))
	if err != nil {
		return err
	}
	site := pages.Site{
		BasePath: base.Path, Console: cmp.Or(strings.TrimRight(p.settings.ConsoleURL, "/"), base.Path+"/console"),
		Contact: p.settings.Contact, SampleData: p.settings.SampleData,
	}
	p.router = handlers.Router{
		BasePath: base.Path,
		Root:     cmp.Or(p.settings.RootRedirect, site.Console+"/"),
		Pages:    pages.New(site),
	}
	p.started.BaseURL = base.String()
	roles := p.settings.Roles
	for _, step := range []struct {
		needed bool
		add    func(context.Context) error
	}{
		{true, p.addLog},
		{p.settings.Redis != "" && (roles.Redirect || roles.Worker), p.addSharedModel},
		{roles.Redirect || roles.API, p.addLimiter},
		{p.settings.countsClicks() && p.settings.clickStream() != "", p.addClickStream},
		{p.settings.countsClicks(), p.addSpool},
		{p.settings.needsClickStore(), p.addClickStore},
		{p.settings.countsClicks() && (roles.Redirect || roles.Worker), p.addClickPipeline},
		{roles.Redirect, p.addRedirects},
		{roles.needDashboard(), p.addSQLStores},
		{roles.needDashboard(), p.addCommands},
		{roles.needDashboard() && p.settings.countsClicks(), p.addClickUpkeep},
		{roles.needDashboard(), p.addProver},
		{roles.Worker, p.addWorker},
		{roles.Worker, p.addModeration},
		{roles.API, p.addAPI},
	} {
		if step.needed {
			if err := step.add(ctx); err != nil {
				return err
			}
		}
	}
	if roles.Redirect || roles.API {
		p.addTail()
	}
	return nil
}

func (p *process) addSharedModel(ctx context.Context) error {
	client, err := p.openRedis()
	if err != nil {
		return err
	}
	p.shared = redismodel.New(client, p.ledger.Epoch, p.log)
	// This opens a connection, so that the first visits do not wait for one to be made and checked.
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, _ = p.shared.Progress(ctx) // The check of the stores has said so if Redis is down.
	return nil
}

func (p *process) addRedirects(context.Context) error {
	config := resolution.Config{
		Log:        p.log,
		Head:       p.head.Position,
		Budget:     time.Duration(p.settings.TakedownBudget),
		CacheBytes: uint64(p.settings.CacheMB) << 20,
	}
	if p.shared != nil {
		config.Shared = p.shared
	}
	p.resolver = resolution.New(config)
	p.metrics.WatchResolver(p.resolver)
	p.jobs = append(p.jobs, func(ctx context.Context) { p.resolver.Learn(ctx, p.log) })
	visits := redirect.Config{
		Resolver:   p.resolver,
		Observer:   p.metrics,
		Pages:      p.router.Pages,
		Logger:     p.logger,
		BaseURL:    p.started.BaseURL,
		Proxies:    p.settings.proxies(),
		Misses:     p.limit("misses", p.settings.MissLimit),
		EdgeMaxAge: time.Duration(p.settings.EdgeMaxAge),
	}
	if p.recorder != nil {
		visits.Recorder = p.recorder
	}
	p.router.Visits = redirect.New(visits)
	return nil
}

func (p *process) addCommands(ctx context.Context) error {
	destinations, err := domain.NewDestinationPolicy(p.started.BaseURL, p.settings.AllowPrivateDestinations)
	if err != nil {
		return fmt.Errorf("--base-url is %w", err)
	}
	p.queries = dashboard.NewQueries(p.tables, p.log)
	if err := p.addScreen(ctx); err != nil {
		return err
	}
	config := commands.Config{
		Store: p.logOutsideReserve(
			p.log,
		),
		Log:                p.ledger.LogStarted,
		Destinations:       destinations,
		Retention:          p.settings.retention(),
		Links:              p.queries,
		Admins:             p.queries,
		AdminKey:           p.settings.AdminKey,
		CacheMaxAge:        time.Duration(p.settings.TakedownBudget),
		Contacts:           contacts{p.side},
		Screen:             p.screen,
		IndependentAppeals: p.settings.IndependentAppeals,
	}
	if p.settings.Roles.API && p.settings.RateLimits == "on" {
		quota := p.limiter.Quota(p.settings.Tiers, p.queries)
		config.Quota, p.quota = quota, quota
		config.ReportCeiling = p.limiter.ReportCeiling(p.settings.LinkReportLimit)
	}
	if p.resolver != nil {
		config.Appended = p.resolver.Invalidate
	}
	p.commands, err = commands.New(config)
	return err
}

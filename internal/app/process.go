package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"linkledger/audit"
	"linkledger/clicks"
	"linkledger/clicks/redisstream"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers"
	"linkledger/handlers/pages"
	"linkledger/handlers/redirect"
	"linkledger/internal/clickmove"
	"linkledger/internal/clickspool"
	"linkledger/internal/limits"
	"linkledger/internal/metrics"
	"linkledger/internal/notary"
	"linkledger/internal/reserve"
	"linkledger/internal/scan"
	"linkledger/internal/side"
	"linkledger/projections"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/resolution"
	redismodel "linkledger/readmodels/resolution/redis"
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

	// reserve is nil unless the log is in the data folder.
	reserve *reserve.Reserve

	log    eventstore.Store
	ledger domain.LogStarted
	// head is where the log ended before any cache was filled.
	head     eventstore.Checkpoint
	shared   *redismodel.Model
	tables   *dashboard.Tables
	queries  *dashboard.Queries
	commands *commands.Service
	resolver *resolution.Resolver

	side    *side.Table
	limiter *limits.Limiter
	screen  scan.Screen

	notary *notary.Notary
	prover audit.Prover

	clickStore  clickmove.WatchedStore
	clickMove   *clickmove.Move
	spool       clickspool.Spool
	clickStream *redisstream.Stream
	recorder    *clicks.Recorder
}

func newProcess(settings Settings, logger *slog.Logger) *process {
	return &process{settings: settings, logger: logger, metrics: metrics.New()}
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
	p.router = handlers.Router{BasePath: base.Path, Root: cmp.Or(p.settings.RootRedirect, site.Console+"/"), Pages: pages.New(site)}
	p.started.BaseURL = base.String()
	roles := p.settings.Roles
	for _, step := range []struct {
		needed bool
		add    func(context.Context) error
	}{
		{p.settings.EventStore == "", p.addReserve},
		{true, p.addLog},
		{p.settings.Redis != "" && (roles.Redirect || roles.Worker), p.addSharedModel},
		{roles.Redirect || roles.API, p.addLimiter},
		{p.settings.countsClicks() && p.settings.clickStream() != "", p.addClickStream},
		{p.settings.countsClicks(), p.addSpool},
		{p.settings.needsClickStore(), p.addClickStore},
		{p.settings.countsClicks() && (roles.Redirect || roles.Worker), p.addClickPipeline},
		{roles.Redirect, p.addRedirects},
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

func (p *process) addLog(ctx context.Context) (err error) {
	if p.log, err = openLog(ctx, p.settings, p.logger); err != nil {
		return err
	}
	p.opened.add(p.log)
	p.router.Ready = func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		_, err := p.log.Head(ctx)
		return err
	}
	p.head, err = patiently(ctx, "--event-store", p.logger, func(ctx context.Context) (eventstore.Checkpoint, error) {
		if p.ledger, err = commands.StartLog(ctx, p.log); err != nil {
			return eventstore.Checkpoint{}, err
		}
		return p.log.Newest(ctx)
	})
	return err
}

func (p *process) addSharedModel(ctx context.Context) error {
	client, err := openRedis("--redis", p.settings.Redis, p.logger)
	if err != nil {
		return err
	}
	p.opened.add(client)
	p.shared = redismodel.New(client, p.ledger.Epoch, p.log)
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	// No worker may have noticed yet that the log was restored, and Redis must not be believed meanwhile.
	status, err := projections.StatusOf(ctx, p.log, p.shared)
	if err == nil && status.Halted != "" {
		err = errors.Join(errors.New(status.Halted), p.shared.Halt(ctx, status.Halted))
	}
	if err != nil {
		p.logger.WarnContext(ctx, "Redis cannot be used; visits will be answered from the event store until it can", "error", err)
	}
	return nil
}

func (p *process) addRedirects(context.Context) error {
	config := resolution.Config{Log: p.log, Head: p.head.Position, Budget: time.Duration(p.settings.TakedownBudget), CacheBytes: uint64(p.settings.CacheMB) << 20}
	if p.shared != nil {
		config.Shared = p.shared
	}
	p.resolver = resolution.New(config)
	p.metrics.WatchResolver(p.resolver)
	p.jobs = append(p.jobs, func(ctx context.Context) { p.resolver.Learn(ctx, p.log) })
	visits := redirect.Config{
		Resolver: p.resolver, Observer: p.metrics, Pages: p.router.Pages, Logger: p.logger, BaseURL: p.started.BaseURL,
		Proxies: p.settings.proxies(), Misses: p.limit("misses", p.settings.MissLimit), EdgeMaxAge: time.Duration(p.settings.EdgeMaxAge),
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
	if p.tables, err = openDashboard(ctx, p.settings, p.ledger.Epoch, p.logger); err != nil {
		return err
	}
	p.opened.add(p.tables)
	p.queries = dashboard.NewQueries(p.tables, p.log)
	if err := p.addSideTable(ctx); err != nil {
		return err
	}
	if err := p.addScreen(ctx); err != nil {
		return err
	}
	config := commands.Config{
		Store: p.guardLog(p.log), Log: p.ledger, Destinations: destinations, Retention: p.settings.retention(),
		Links: p.queries, Admins: p.queries,
		AdminKey: p.settings.AdminKey, CacheMaxAge: time.Duration(p.settings.TakedownBudget),
		Contacts: contacts{p.side}, Screen: p.screen, IndependentAppeals: p.settings.IndependentAppeals,
	}
	if p.settings.Roles.API && p.settings.RateLimits == "on" {
		config.Quota = p.limiter.Quota(p.settings.Tiers, p.queries)
		config.ReportCeiling = p.limiter.ReportCeiling(p.settings.LinkReportLimit)
	}
	if p.resolver != nil {
		config.Appended = p.resolver.Expect
	}
	p.commands, err = commands.New(config)
	return err
}

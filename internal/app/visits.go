package app

import (
	"context"
	"time"

	"linkledger/commands"
	"linkledger/handlers"
	"linkledger/handlers/pages"
	"linkledger/handlers/redirect"
	"linkledger/internal/limits"
	"linkledger/internal/recovery"
	"linkledger/readmodels/resolution"
	redismodel "linkledger/readmodels/resolution/redis"
)

// visits is the redirect role.
type visits struct {
	resolver *resolution.Resolver
	handler  handlers.Visits
}

// openSharedModel gives the resolution model in Redis, or nil for a process that neither reads nor fills one.
func (b *builder) openSharedModel(ctx context.Context, log servedLog) (model *redismodel.Model, err error) {
	needed := b.settings.Redis != "" && (b.settings.Roles.Redirect || b.settings.Roles.Worker)
	if !needed {
		return model, nil
	}
	client, err := b.openRedis(recovery.Resolution, log.monitor)
	if err != nil {
		return nil, err
	}
	model = redismodel.New(client, log.ledger.Epoch, log.guard, b.sealer)
	// This opens a connection, so that the first visits do not wait for one to be made and checked.
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, _ = model.Progress(ctx) // The check of the stores has said so if Redis is down.
	return model, nil
}

// newVisits makes the redirect role. The shared model and the standby may be nil.
func (b *builder) newVisits(
	log servedLog, ours addresses, shared *redismodel.Model, standby *resolution.Standby, limiter *limits.Limiter,
	pipeline clickPipeline, site *pages.Pages,
) (visits, error) {
	if !b.settings.Roles.Redirect {
		return visits{}, nil
	}
	resolving := resolution.Config{
		Log:        log.guard,
		Standby:    standby,
		Watch:      log.guard.Watch,
		Head:       log.head.Position,
		Budget:     time.Duration(b.settings.TakedownBudget),
		CacheBytes: uint64(b.settings.CacheMB) << 20,
	}
	if shared != nil { // A nil pointer in the interface would not count as nil.
		resolving.Shared = shared
	}
	resolver := resolution.New(resolving)
	b.metrics.WatchResolver(resolver)
	b.addJobs(func(ctx context.Context) { resolver.Learn(ctx, log.guard) })
	guard, err := commands.NewVisits(commands.VisitsConfig{
		Store:    log.forCommands(),
		Log:      log.ledger.LogStarted,
		Tries:    limiter.PasswordTries(b.inForce(b.settings.PasswordLimit), b.inForce(b.settings.LinkPasswordLimit)),
		Appended: resolver.Invalidate,
	})
	if err != nil {
		return visits{}, err
	}
	config := redirect.Config{
		ShortDomains: ours.domains,
		Guard:        guard,
		Describer:    pipeline.enricher,
		Resolver:     resolver,
		Observer:     b.metrics,
		Pages:        site,
		Logger:       b.logger,
		BaseURL:      b.baseURL,
		Proxies:      b.settings.proxies(),
		Misses:       b.limitByAddress(limiter, "misses", b.settings.MissLimit),
		EdgeMaxAge:   time.Duration(b.settings.EdgeMaxAge),
	}
	if pipeline.recorder != nil {
		config.Recorder = pipeline.recorder
		config.Refusals = pipeline.refusals
	}
	return visits{resolver: resolver, handler: redirect.New(config)}, nil
}

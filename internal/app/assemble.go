package app

import (
	"context"

	"linkledger/handlers"
	"linkledger/internal/metrics"
	"linkledger/internal/recovery"
)

// A builder makes the parts of one process. Each of its constructors takes the parts that it needs, and returns its
// own. Besides that, it only opens stores, adds jobs and registers metrics.
type builder struct {
	*installation
	// baseURL has no final slash.
	baseURL string
	metrics *metrics.Metrics
	jobs    []func(context.Context)
}

// addJobs adds work that runs from the start of the process until its context ends.
func (b *builder) addJobs(jobs ...func(context.Context)) { b.jobs = append(b.jobs, jobs...) }

// assemble opens what the process's roles need, and nothing else: a redirect process never touches the dashboard.
// A part that the roles do not need is its zero value. The router has the pages, and gains the roles' handlers.
// Earlier is what the last process of the same run saw of the log, if there was one.
func (b *builder) assemble(ctx context.Context, router handlers.Router, earlier []recovery.Store) (*process, error) {
	log, err := b.openServedLog(ctx, earlier)
	if err != nil {
		return nil, err
	}
	ours, err := b.loadAddresses(ctx, log)
	if err != nil {
		return nil, err
	}
	shared, err := b.openSharedModel(ctx, log)
	if err != nil {
		return nil, err
	}
	standby, err := b.openStandby(ctx, log)
	if err != nil {
		return nil, err
	}
	limiter, err := b.newLimiter(log)
	if err != nil {
		return nil, err
	}
	pipeline, err := b.newClickPipeline(ctx, log)
	if err != nil {
		return nil, err
	}
	visits, err := b.newVisits(log, ours, shared, standby, limiter, pipeline, router.Pages)
	if err != nil {
		return nil, err
	}
	services, err := b.newServices(ctx, log, ours, limiter, pipeline, visits.resolver)
	if err != nil {
		return nil, err
	}
	worker, err := b.newWorker(log, shared, pipeline, services)
	if err != nil {
		return nil, err
	}
	api, err := b.newAPI(ctx, log, limiter, pipeline, services, router.BasePath)
	if err != nil {
		return nil, err
	}
	tail := b.newTail(log, ours.domains, services.commands, visits.resolver)

	router.ShortDomains = ours.domains
	router.Visits = visits.handler
	router.API = api.api
	router.Console = api.console
	router.Ready = b.readiness(log, tail)
	return &process{
		stores:      b.installation,
		router:      &router,
		metrics:     b.metrics,
		jobs:        b.jobs,
		log:         log,
		clicks:      pipeline,
		worker:      worker,
		newAdminKey: api.newAdminKey,
	}, nil
}

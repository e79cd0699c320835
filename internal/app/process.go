package app

import (
	"context"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/handlers"
	"linkledger/internal/metrics"
)

// catchUpTimeout is how long a stop waits for the dashboard to take the last events.
const catchUpTimeout = 2 * time.Second

// A process is the stores, caches, handlers and jobs that serve one epoch of a log. One run of serve has one process
// at a time: after a rewind or a new epoch, the server stops it and assembles another, without exiting.
type process struct {
	stores  *installation
	router  *handlers.Router
	metrics *metrics.Metrics
	jobs    []func(context.Context)
	log     servedLog
	clicks  clickPipeline
	worker  worker
	// newAdminKey is set in the one process that made it.
	newAdminKey domain.APIKey
	// stop flushes the clicks, ends the jobs and closes the stores. It is set by start.
	stop func(context.Context) error
}

// start runs the process's jobs, and sets p.stop.
func (p *process) start(ctx context.Context) {
	// Jobs outlive the context, because requests that are finishing still wait for projections.
	jobCtx, stopJobs := context.WithCancel(context.WithoutCancel(ctx))
	var jobs sync.WaitGroup
	for _, job := range p.jobs {
		jobs.Go(func() { job(jobCtx) })
	}
	flushClicks := func() error { return nil }
	if p.clicks.recorder != nil {
		flushClicks = p.clicks.spool.RunRecorders(jobCtx, p.stores.logger, p.clicks.recorder, p.clicks.refusals)
	}
	p.stop = func(ctx context.Context) error {
		flushErr := flushClicks()
		stopJobs()
		jobs.Wait()
		p.catchUpDashboard(ctx)
		return p.stores.close(flushErr)
	}
}

// catchUpDashboard gives the dashboard the last events before a stop. If an older copy of the log is later put back,
// a recovery can then learn them from it.
func (p *process) catchUpDashboard(ctx context.Context) {
	if p.worker.dashboard == nil || p.log.guard.Cause() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), catchUpTimeout)
	defer cancel()
	_ = p.worker.dashboard.CatchUp(ctx) // The next start takes up whatever is left.
}

package app

import (
	"context"
	"errors"
	"sync"
	"time"
)

// catchUpTimeout is how long a stop waits for the dashboard to take the last events.
const catchUpTimeout = 2 * time.Second

// start runs the process's jobs, and sets p.stop.
func (p *process) start(ctx context.Context) {
	// Jobs outlive the context, because requests that are finishing still wait for projections.
	jobCtx, stopJobs := context.WithCancel(context.WithoutCancel(ctx))
	var jobs sync.WaitGroup
	for _, job := range p.jobs {
		jobs.Go(func() { job(jobCtx) })
	}
	flushClicks := func() error { return nil }
	if p.recorder != nil {
		flushClicks = p.runRecorder(jobCtx)
	}
	p.stop = func(ctx context.Context) error {
		flushErr := flushClicks()
		stopJobs()
		jobs.Wait()
		p.catchUpDashboard(ctx)
		return errors.Join(flushErr, p.opened.close())
	}
}

// catchUpDashboard leaves the dashboard with every event, so that it can make good a log that is later put back.
func (p *process) catchUpDashboard(ctx context.Context) {
	if p.dashboardRunner == nil || p.guard.Cause() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), catchUpTimeout)
	defer cancel()
	_ = p.dashboardRunner.CatchUp(ctx) // The next start takes up whatever is left.
}

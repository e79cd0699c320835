package app

import (
	"context"
	"time"

	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/projections"
)

// tailRest is short because a block waits for the process's own follower.
const tailRest = 10 * time.Millisecond

// addTail follows the log for the process's own caches of links and keys.
func (p *process) addTail() {
	var caches []projections.Cache
	if p.commands != nil {
		caches = append(caches, p.commands)
	}
	if p.resolver != nil {
		caches = append(caches, p.resolver)
	}
	tail := projections.NewTail(p.head, p.guard.Lose, caches...)
	runner := tail.NewRunner(p.log, p.settings.poll(), p.logger.With("projection", "process"))
	runner.MaxRest = tailRest
	p.metrics.WatchProjection("process", runner)
	p.jobs = append(p.jobs, runner.Run)
	if p.resolver == nil {
		return
	}
	// With the store down, cached links are still good until the budget ends, so the process stays ready until then.
	storeAnswers := p.router.Ready
	p.router.Ready = func(ctx context.Context) error {
		if runner.Lag() < time.Duration(p.settings.TakedownBudget) {
			return nil
		}
		return storeAnswers(ctx)
	}
}

func (p *process) addWorker(context.Context) error {
	p.dashboardRunner = p.follow(dashboardName, p.log, p.modelWithinReserve(p.tables))
	if p.shared != nil {
		p.follow(resolutionName, p.log, p.shared)
	}
	upkeep := jobs.Upkeep{
		Dashboard: p.tables,
		Commands:  p.commands,
		Retention: p.settings.retention(),
		Logger:    p.logger,
	}
	p.jobs = append(p.jobs, upkeep.Run)
	return nil
}

func (p *process) follow(name string, log eventstore.Reader, model projections.Model) *projections.Runner {
	runner := projections.NewRunner(log, model, p.settings.poll(), p.logger.With("projection", name))
	runner.MaxRest = p.settings.poll() / 2
	p.metrics.WatchProjection(name, runner)
	p.jobs = append(p.jobs, runner.Run)
	return runner
}

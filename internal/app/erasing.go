package app

import (
	"context"

	"linkledger/internal/jobs/erasing"
	redismodel "linkledger/readmodels/resolution/redis"
)

func erasureMarks(log servedLog, svc services) erasing.Marks {
	return erasing.Marks{Log: log.guard, Side: svc.side, Epoch: log.ledger.Epoch}
}

// addErasing adds a job for each step of an erasure. The shared model may be nil.
func (b *builder) addErasing(log servedLog, shared *redismodel.Model, pipeline clickPipeline, svc services) {
	marks := erasureMarks(log, svc)
	steps := []erasing.Step{
		erasing.Finish(svc.commands), marks.ScrubModel("the dashboard", svc.tables), marks.ScrubSideTable(),
	}
	if b.overwriter != nil {
		steps = append(steps, erasing.Overwrite(log.guard, b.overwriter))
	}
	if shared != nil {
		steps = append(steps, marks.ScrubModel("Redis", shared))
	}
	if pipeline.clickHouse != nil {
		views := pipeline.clickHouse.Links(log.ledger.Epoch, log.guard, false)
		steps = append(steps, marks.ScrubModel("ClickHouse", views))
	}
	marks.Steps = steps
	for _, step := range steps {
		b.addJobs(func(ctx context.Context) { marks.Run(ctx, b.logger, step) })
	}
}

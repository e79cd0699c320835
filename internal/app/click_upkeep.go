package app

import (
	"context"
	"io"
	"time"

	"linkledger/clicks"
	"linkledger/internal/jobs"
	"linkledger/internal/jobs/clickmove"
	"linkledger/internal/recovery"
	"linkledger/internal/sidetable"
)

// clickUpkeep knows of the clicks in a store that is no longer used. It is zero with --clicks=off.
type clickUpkeep struct {
	register clickmove.Register
	// move is nil unless the click store is ClickHouse.
	move *clickmove.Move
}

// newClickUpkeep adds the jobs that look after the click store.
func (b *builder) newClickUpkeep(log servedLog, pipeline clickPipeline, side *sidetable.Table) clickUpkeep {
	if !b.settings.countsClicks() {
		return clickUpkeep{}
	}
	register := b.settings.clickRegister(side, log.ledger.Epoch)
	b.addJobs(func(ctx context.Context) { register.Watch(ctx, pipeline.store) })
	arriving := []clicks.Backlog{pipeline.spool.HoldsClicks}
	var move *clickmove.Move
	if pipeline.clickHouse != nil {
		move = clickmove.New(clickmove.Config{
			Path:     b.settings.dir().Clicks(),
			Into:     pipeline.clickHouse,
			Register: register,
			Lock:     b.settings.lockClickFile,
			Logger:   b.logger,
			CheckLog: func(ctx context.Context, store clicks.IdentifiedStore) error {
				return recovery.CheckClickStore(ctx, log.guard, store)
			},
		})
		b.addJobs(move.Run)
		arriving = append(arriving, move.HoldsClicks, register.HoldsClicks)
	}
	if pipeline.stream != nil {
		arriving = append(arriving, pipeline.stream.HoldsClicks)
	}
	if b.settings.Roles.Worker {
		keep := time.Duration(b.settings.ClickRetention)
		b.addJobs(jobs.RollUp{Store: pipeline.store, Keep: keep, Arriving: arriving, Logger: b.logger}.Run)
		b.addJobs(jobs.Summarise{Store: pipeline.store, Logger: b.logger}.Run)
	}
	b.metrics.WatchClicksElsewhere(func() bool { //nolint:contextcheck // A scrape has none.
		ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
		defer cancel()
		elsewhere, _ := register.Elsewhere(ctx) // An outage of the side table has alerts of its own.
		return elsewhere
	})
	return clickUpkeep{register: register, move: move}
}

// lockClickFile takes the data folder's lock, unless a process with these settings holds it already.
func (s Settings) lockClickFile() (io.Closer, error) {
	if s.usesSQLite() {
		return io.NopCloser(nil), nil
	}
	return s.dir().Lock()
}

// clickBacklogs are the places, as far as this process can see them, where clicks can be missing from the store.
func clickBacklogs(pipeline clickPipeline, upkeep clickUpkeep) []clicks.Backlog {
	backlogs := []clicks.Backlog{pipeline.spool.HoldsClicks}
	if pipeline.recorder != nil {
		backlogs = append(backlogs, pipeline.recorder.HoldsClicks, pipeline.refusals.HoldsClicks)
	}
	if upkeep.move != nil {
		backlogs = append(backlogs, upkeep.move.HoldsClicks)
	}
	backlogs = append(backlogs, upkeep.register.HoldsClicks)
	if pipeline.stream != nil {
		backlogs = append(backlogs, pipeline.stream.HoldsClicks)
	}
	return backlogs
}

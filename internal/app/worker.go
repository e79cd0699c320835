package app

import (
	"context"
	"os"
	"time"

	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/jobs/signing"
	"linkledger/internal/reactions"
	"linkledger/internal/reactions/edge"
	"linkledger/internal/reactions/reports"
	"linkledger/internal/reactions/webhooks"
	"linkledger/internal/scan"
	"linkledger/projections"
	redismodel "linkledger/readmodels/resolution/redis"
)

// A chunk is how many events a reaction deals with between saves of its cursor. It is small if each may need a request.
const (
	smallChunk = 200
	largeChunk = 2000
)

// A worker is the worker role, which has only jobs. It is zero in a process without that role.
type worker struct {
	// dashboard is the one follower that a stop has to reach.
	dashboard *projections.Runner
}

// newWorker adds the jobs that fill the read models, sign, and act on events. The shared model may be nil.
func (b *builder) newWorker(
	log servedLog, shared *redismodel.Model, pipeline clickPipeline, svc services,
) (worker, error) {
	if !b.settings.Roles.Worker {
		return worker{}, nil
	}
	if b.settings.CheckpointDir != "" {
		if err := os.MkdirAll(b.settings.CheckpointDir, 0o750); err != nil {
			return worker{}, flagError("--checkpoint-dir", err)
		}
	}
	runner := b.follow(dashboardName, log.guard, b.guardReserve(log.disk, svc.tables))
	b.follow(auditName, polledLog{log.guard}, b.guardReserve(log.disk, svc.tree))
	if shared != nil {
		b.followIntoRedis(log, shared)
	}
	signingJob := &signing.Job{
		Notary:        svc.notary,
		Prover:        svc.prover,
		Log:           log.guard,
		Refusals:      signing.Refusals{Table: svc.side},
		CheckpointDir: b.settings.CheckpointDir,
		Logger:        b.logger,
	}
	b.metrics.WatchSigning(signingJob.PastChanged)
	upkeep := jobs.Upkeep{
		Dashboard: svc.tables, Commands: svc.commands, Retention: b.settings.retention(), Logger: b.logger,
	}
	sweeper := jobs.Sweeper{
		Log: log.guard, Tables: svc.tables, Dashboard: svc.jobLists, Commands: svc.commands, Logger: b.logger,
	}
	transfers := jobs.Transfers{Dashboard: svc.tables, Commands: svc.commands, Logger: b.logger}
	b.addJobs(signingJob.Run, upkeep.Run, sweeper.Run, transfers.Run)
	b.addErasing(log, shared, pipeline, svc)
	return worker{dashboard: runner}, b.addReactions(log, svc)
}

// followIntoRedis keeps the resolution model up to date. One follower reads the log for all the shards of a cluster,
// from where the slowest is. While that one lags, as when it refills a shard, a second keeps the others current.
func (b *builder) followIntoRedis(log servedLog, shared *redismodel.Model) {
	if !shared.IsSharded() {
		b.follow(resolutionName, log.guard, shared)
		return
	}
	poll := b.settings.poll()
	slowest := b.follow(resolutionName, log.guard, shared.FromSlowest())
	fastest := projections.NewRunner(log.guard, shared.FromFastest(), poll, b.logger)
	b.addJobs(func(ctx context.Context) {
		for ctx.Err() == nil {
			if slowest.Lag() > 2*poll && !slowest.Halted() {
				_ = fastest.CatchUp(ctx) // The first follower meets the same faults, and reports them.
			}
			select {
			case <-time.After(poll):
			case <-ctx.Done():
			}
		}
	})
}

// addReactions adds the jobs that follow the log and act outside it: scans, edge purges, webhooks and mail.
func (b *builder) addReactions(log servedLog, svc services) error {
	epoch := log.ledger.Epoch
	// A reaction with no cursor yet begins at start.
	react := func(name string, from eventstore.Reader, start eventstore.Bookmark, chunk int, do reactions.Reaction) {
		findStart := func(context.Context) (eventstore.Bookmark, error) { return start, nil }
		reactor := reactions.NewReactor(svc.side, name, epoch, findStart, chunk, do)
		b.follow(name, from, b.guardReserve(log.disk, reactor))
	}
	scanner := &scan.Scanner{
		Screen:    svc.screen,
		Log:       log.guard,
		Dashboard: svc.jobLists,
		Commands:  svc.commands,
		Side:      svc.side,
		Interval:  time.Duration(b.settings.ScanInterval),
		Logger:    b.logger,
	}
	moderate := func(ctx context.Context, records []eventstore.Record) error {
		if err := reports.FinishDecisions(ctx, svc.commands, records); err != nil {
			return err
		}
		return scanner.React(ctx, records)
	}
	react("moderation", polledLog{log.guard}, eventstore.Bookmark{}, largeChunk, moderate)
	react("reports", polledLog{log.guard}, log.head, smallChunk, reports.Closer(svc.commands, svc.jobLists))
	b.addJobs(scanner.RescanLists)
	if svc.screen.SafeBrowsing != nil {
		react("safebrowsing", polledLog{log.guard}, log.head, smallChunk, scanner.AskSafeBrowsing)
		b.addJobs(scanner.CheckBacklog, scanner.RescanSafeBrowsing)
	}
	if b.settings.EdgePurgeURL != "" {
		purge, err := edge.Purger(b.settings.EdgePurgeURL, svc.domains.Latest)
		if err != nil {
			return flagError("--edge-purge-url", err)
		}
		react("edge", log.guard, log.head, smallChunk, purge)
	}
	collector := b.guardReserve(log.disk, svc.webhooks.OwnersCollector())
	b.follow(webhooks.OwnersCollectorName, polledLog{log.guard}, collector)
	b.addJobs(svc.webhooks.Run)
	return b.addMail(log, svc)
}

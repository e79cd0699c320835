package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/projections"
)

// A servedLog is the log of a serving process, with what keeps checking that the other stores belong with it.
type servedLog struct {
	// guard is the event store. No part gets it unguarded.
	guard   *recovery.Guard
	monitor *recovery.Monitor
	ledger  domain.Ledger
	// head is where the log ended before any cache was filled.
	head eventstore.Bookmark
	disk logDisk
}

// openServedLog opens the log. It starts a new one only once the process's other stores have been found to be empty.
func (b *builder) openServedLog(ctx context.Context, earlier []recovery.Store) (served servedLog, err error) {
	// A full disk has no room to open a log without its reserve. A new log gets one only once it may begin.
	if b.hasLogFile() {
		if served.disk, err = b.openReserve(ctx); err != nil {
			return served, err
		}
	}
	log, err := b.OpenLogIfAny(ctx)
	if err != nil {
		return served, err
	}
	inspection, err := b.checkStores(ctx, log, earlier)
	if err != nil {
		return served, err
	}
	if log.Store == nil {
		if served.disk, err = b.openReserve(ctx); err != nil {
			return served, err
		}
		if log.Store, err = b.OpenLog(ctx); err != nil {
			return served, err
		}
	}
	err = b.waitForStore(ctx, "--event-store", func(ctx context.Context) (err error) {
		if served.ledger, err = inspection.StartLogIfNew(ctx, log.Store); err != nil {
			return err
		}
		if err := commands.RecordEncryptionKeys(ctx, log.Store, b.keyring.IDs()); err != nil {
			return err
		}
		served.head, err = log.Store.Newest(ctx)
		return err
	})
	if err != nil {
		return served, err
	}
	if err := inspection.Label(ctx, served.ledger); err != nil {
		b.logger.WarnContext(ctx, "a store has no record of its log yet", "error", err)
	}

	// No server fails over within a second, so a check is good for that long, unless the takedown budget is shorter.
	halfBudget := time.Duration(b.settings.TakedownBudget) / 2
	served.guard = recovery.NewGuard(log.Store, served.ledger, served.head, min(time.Second, halfBudget))
	b.masked.KeepOutOf(served.guard.Snapshots())
	served.monitor = recovery.NewMonitor(served.guard, log.Place, inspection, b.logger)
	b.addJobs(served.guard.Run, func(ctx context.Context) { served.monitor.Run(ctx, min(5*time.Second, halfBudget)) })
	b.metrics.WatchLog(true)
	b.metrics.WatchStores(served.monitor.FoundOtherLog)
	return served, nil
}

// checkStores fails if the process must not serve.
func (b *builder) checkStores(
	ctx context.Context, log recovery.Log, earlier []recovery.Store,
) (inspection recovery.Inspection, err error) {
	stores, err := b.StoresToCheck(recovery.AllKinds()...)
	if err != nil {
		return inspection, err
	}
	err = b.waitForStore(ctx, "--event-store", func(ctx context.Context) (err error) {
		inspection, err = recovery.Check(ctx, log, slices.Concat(stores, earlier))
		return err
	})
	if errors.Is(err, recovery.ErrUnfinishedRestore) {
		return inspection, recovery.ErrUnfinishedRestore // Without the flag's name, since the flag is not at fault.
	}
	if err != nil {
		return inspection, err
	}
	return inspection, inspection.CheckServable(ctx, b.logger)
}

// readiness gives the check behind /readyz. A process is ready while its event store answers. With that down, cached
// links are still good until the takedown budget ends, so a redirect process stays ready until then.
func (b *builder) readiness(log servedLog, tail *projections.Runner) func(context.Context) error {
	return func(ctx context.Context) error {
		if b.settings.Roles.Redirect && tail.Lag() < time.Duration(b.settings.TakedownBudget) {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		_, _, err := log.guard.ReadLast(ctx, eventstore.EpochStream)
		return err
	}
}

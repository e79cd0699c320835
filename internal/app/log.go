package app

import (
	"context"
	"errors"
	"time"

	"linkledger/commands"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
)

// addLog opens the log, but only once the process's other stores have been found to belong with it.
func (p *process) addLog(ctx context.Context) error {
	// A full disk has no room to open a log without its reserve. A new log gets one only once it may begin.
	if p.settings.hasLogFile() {
		if err := p.addReserve(ctx); err != nil {
			return err
		}
	}
	log, err := openLogIfAny(ctx, p.settings, p.logger, &p.opened)
	if err != nil {
		return err
	}
	survey, err := p.checkStores(ctx, log)
	if err != nil {
		return err
	}
	if log.Store == nil {
		if err := p.addReserve(ctx); err != nil {
			return err
		}
		if log.Store, err = openLog(ctx, p.settings, p.logger); err != nil {
			return err
		}
		p.opened.add(log.Store)
	}
	p.head, err = patiently(ctx, "--event-store", p.logger, func(ctx context.Context) (eventstore.Bookmark, error) {
		if !survey.Ledger.Exists() {
			if _, err := commands.StartLog(ctx, log.Store); err != nil {
				return eventstore.Bookmark{}, err
			}
			if survey.Ledger, err = eventstore.LoadLedger(ctx, log.Store); err != nil {
				return eventstore.Bookmark{}, err
			}
		}
		return log.Store.Newest(ctx)
	})
	if err != nil {
		return err
	}
	if err := survey.Label(ctx, survey.Ledger); err != nil {
		p.logger.WarnContext(ctx, "a store has no record of its log yet", "error", err)
	}
	p.ledger = survey.Ledger
	p.watchStores(log, survey)
	return nil
}

// checkStores fails if the process must not serve. A store that is out of reach is checked before its first use.
func (p *process) checkStores(ctx context.Context, log recovery.Log) (recovery.Survey, error) {
	stores, err := openStoresToCheck(p.settings, p.settings.storeKinds(), p.logger, &p.opened)
	if err != nil {
		return recovery.Survey{}, err
	}
	stores = append(stores, p.remembered...)
	survey, err := patiently(ctx, "--event-store", p.logger, func(ctx context.Context) (recovery.Survey, error) {
		return recovery.Check(ctx, log, stores)
	})
	if errors.Is(err, recovery.ErrUnfinishedRestore) {
		return survey, recovery.ErrUnfinishedRestore
	}
	if err != nil {
		return survey, err
	}
	if err := survey.Problem(recovery.ErrOtherLog, recovery.ErrRewound); err != nil {
		return survey, err
	}
	for _, finding := range survey.Findings {
		switch {
		case finding.Err == nil:
		case !finding.Store.Shared:
			// Nothing will mend a file by itself, and nothing checks it later.
			return survey, finding.Err
		default:
			p.logger.WarnContext(
				ctx, "starting without a store, which is checked before its first use", "error", finding.Err,
			)
		}
	}
	return survey, nil
}

// watchStores makes every later use of the log, and of the other stores, depend on their still belonging together.
func (p *process) watchStores(log recovery.Log, survey recovery.Survey) {
	// A second is too short for a server to fail over in, and the takedown budget may be shorter still.
	trustFor := min(time.Second, time.Duration(p.settings.TakedownBudget)/2)
	interval := min(5*time.Second, time.Duration(p.settings.TakedownBudget)/2)
	p.guard = recovery.NewGuard(log.Store, p.ledger, p.head, trustFor)
	p.monitor = recovery.NewMonitor(p.guard, log.Place, survey, p.logger)
	p.log = p.guard
	p.jobs = append(p.jobs, p.guard.Run, func(ctx context.Context) { p.monitor.Run(ctx, interval) })
	p.metrics.WatchLog(true)
	p.metrics.WatchStores(p.monitor.Foreign)
	p.router.Ready = func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		_, _, err := p.log.ReadLast(ctx, eventstore.EpochStream)
		return err
	}
}

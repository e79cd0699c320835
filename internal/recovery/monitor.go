package recovery

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/domain"
)

// A Monitor goes on checking a serving process's stores. It checks one that was out of reach before its first use,
// labels one that has come back empty, and tells the Guard if one has seen events that the log has lost.
type Monitor struct {
	guard  *Guard
	log    Log
	ledger domain.Ledger
	logger *slog.Logger
	stores map[Kind]*monitored
}

type monitored struct {
	Store
	// passed means that the store has passed a full check, and has not been found to serve another log since.
	passed atomic.Bool
	// ofOtherLog means that it was last found to serve another log.
	ofOtherLog atomic.Bool
	// timesFoundEmpty counts the times that it was found empty.
	timesFoundEmpty atomic.Uint64
}

// NewMonitor takes over from the inspection with which a process started.
func NewMonitor(guard *Guard, logPlace string, inspection Inspection, logger *slog.Logger) *Monitor {
	m := &Monitor{
		guard: guard, log: Log{Store: guard.Store, Place: logPlace}, ledger: guard.ledger, logger: logger,
		stores: map[Kind]*monitored{},
	}
	for _, finding := range inspection.Findings {
		store := &monitored{Store: finding.Store}
		store.passed.Store(finding.Err == nil)
		m.stores[store.Kind] = store
	}
	guard.askOthers = m.checkShared
	return m
}

// checkShared checks the shared stores at once. It does not wait long for them, since one that is down must stop
// nothing. The log has longer, since it may be far away, and a read that is given up costs a connection.
func (m *Monitor) checkShared(ctx context.Context) {
	const patience = 500 * time.Millisecond
	briefly, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var checking sync.WaitGroup
	for _, store := range m.stores {
		if store.Shared {
			// A rewind stops the Guard. Any other finding is for the regular checks.
			checking.Go(func() { _ = m.evaluate(ctx, store, inspect(briefly, store.Store, m.ledger.Epochs)) })
		}
	}
	checking.Wait()
}

// ConnectionCheck gives the check that each new connection to a store must pass, since
// the server behind an address may be another than before, or may never have been reached.
func (m *Monitor) ConnectionCheck(kind Kind) func(context.Context) error {
	return func(ctx context.Context) error {
		store, used := m.stores[kind]
		if !used {
			return fmt.Errorf("%w %s: this process does not use it", ErrUnreachable, kind)
		}
		finding := inspect(ctx, store.Store, m.ledger.Epochs)
		// A current label is enough for a store that has passed before. That needs no read of the log, so
		// Redis can still be used while the event store is down.
		if finding.Err == nil && store.passed.Load() && finding.Contents.Label.isCurrent(m.ledger) {
			return nil
		}
		return m.evaluate(ctx, store, finding)
	}
}

// TimesFoundEmpty grows whenever a store is found empty, so that whoever makes its tables can do so again.
func (m *Monitor) TimesFoundEmpty(kind Kind) uint64 {
	if store, used := m.stores[kind]; used {
		return store.timesFoundEmpty.Load()
	}
	return 0
}

// FoundOtherLog reports whether any store is being left alone, because it has turned out to serve another log.
func (m *Monitor) FoundOtherLog() bool {
	for _, store := range m.stores {
		if store.ofOtherLog.Load() {
			return true
		}
	}
	return false
}

// Run checks the shared stores until the context ends, and leaves the process's mark in those that keep one.
func (m *Monitor) Run(ctx context.Context, interval time.Duration) {
	var watching sync.WaitGroup
	for _, store := range m.stores {
		if store.Shared {
			watching.Go(func() { m.watch(ctx, store, interval) })
		}
	}
	watching.Wait()
}

func (m *Monitor) watch(ctx context.Context, store *monitored, interval time.Duration) {
	for ctx.Err() == nil {
		m.recheck(ctx, store)
		select {
		case <-time.After(interval):
		case <-ctx.Done():
		}
	}
	if store.saveMark == nil {
		return
	}
	// The last events before a stop may be in no other store yet.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = m.guard.checkNow(ctx) // If it fails, the mark that it has is still the best that we know.
	m.recheck(ctx, store)
}

// recheck reports nothing about a store that is down: whatever uses the store does that.
func (m *Monitor) recheck(ctx context.Context, store *monitored) {
	finding := inspect(ctx, store.Store, m.ledger.Epochs)
	if m.evaluate(ctx, store, finding) != nil || store.saveMark == nil {
		return
	}
	mark := m.guard.newestSeen()
	if marks := finding.Contents.Marks; len(marks) == 1 && marks[0].Bookmark == mark {
		return
	}
	if err := store.saveMark(labelOf(m.ledger), mark); err != nil {
		m.logger.DebugContext(ctx, "could not save the mark", "store", store.String(), "error", err)
	}
}

// evaluate compares what was found in a store with the log. It stops the Guard after a rewind or a new epoch, and
// labels a store that may be used.
func (m *Monitor) evaluate(ctx context.Context, store *monitored, finding Finding) error {
	if finding.Err != nil {
		return finding.Err
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	ledger, err := m.log.ledger(ctx)
	if err != nil {
		return err
	}
	if ledger.Epoch != m.ledger.Epoch {
		return m.guard.stop(errNewEpoch)
	}
	err = checker{log: m.log, ledger: ledger}.check(ctx, store.Store, finding.Contents)
	switch {
	case errors.Is(err, ErrRewound):
		return m.guard.stop(err)
	case errors.Is(err, ErrOtherLog):
		store.passed.Store(false)
		if !store.ofOtherLog.Swap(true) {
			m.logger.ErrorContext(ctx, "serving without a store, as if it were down", "error", err)
		}
		return err
	case err != nil:
		return err
	}
	if len(finding.Contents.Marks) == 0 {
		store.timesFoundEmpty.Add(1)
	}
	store.passed.Store(true)
	store.ofOtherLog.Store(false)
	// A store with no room for its label is still ours, and the next check tries again.
	if err := finding.label(ctx, ledger); err != nil {
		m.logger.DebugContext(ctx, "could not label a store", "error", err)
	}
	return nil
}

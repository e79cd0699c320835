package recovery

import (
	"context"
	"errors"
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
	// passed means that the store has been judged in full, and found fit, since it was last found unfit.
	passed atomic.Bool
	// foreign means that it was last found to serve another log.
	foreign atomic.Bool
	// adoptions counts the times that it was found empty.
	adoptions atomic.Uint64
}

// NewMonitor takes over from the survey with which a process started.
func NewMonitor(guard *Guard, logPlace string, survey Survey, logger *slog.Logger) *Monitor {
	m := &Monitor{
		guard: guard, log: Log{Store: guard.Store, Place: logPlace}, ledger: guard.ledger, logger: logger,
		stores: map[Kind]*monitored{},
	}
	for _, finding := range survey.Findings {
		store := &monitored{Store: finding.Store}
		store.passed.Store(finding.Err == nil)
		m.stores[store.Kind] = store
	}
	return m
}

// Admission gives the check that each new connection to a store must pass, since
// the server behind an address may be another than before, or may never have been reached.
func (m *Monitor) Admission(kind Kind) func(context.Context) error {
	store := m.stores[kind]
	return func(ctx context.Context) error {
		finding := inspect(ctx, store.Store, m.ledger.Epochs)
		// This much needs no log, so that Redis can still be used while the event store is down.
		if finding.Err == nil && store.passed.Load() && finding.Contents.Label.isCurrent(m.ledger) {
			return nil
		}
		return m.settle(ctx, store, finding)
	}
}

// Adoptions counts the times that a store has been found empty, so that whoever makes its tables can do so again.
func (m *Monitor) Adoptions(kind Kind) uint64 { return m.stores[kind].adoptions.Load() }

// Foreign reports whether any store is being left alone, because it has turned out to serve another log.
func (m *Monitor) Foreign() bool {
	for _, store := range m.stores {
		if store.foreign.Load() {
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
	if store.keepMark == nil {
		return
	}
	// The last events before a stop may be in no other store yet.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = m.guard.confirm(ctx) // If it fails, the mark that it has is still the best that we know.
	m.recheck(ctx, store)
}

// recheck reports nothing about a store that is down: whatever uses the store does that.
func (m *Monitor) recheck(ctx context.Context, store *monitored) {
	finding := inspect(ctx, store.Store, m.ledger.Epochs)
	if m.settle(ctx, store, finding) != nil || store.keepMark == nil {
		return
	}
	mark := m.guard.Mark()
	if marks := finding.Contents.Marks; len(marks) == 1 && marks[0].Bookmark == mark {
		return
	}
	if err := store.keepMark(LabelOf(m.ledger), mark); err != nil {
		m.logger.DebugContext(ctx, "could not save the mark", "store", store.String(), "error", err)
	}
}

// settle judges what was found in a store, and acts on that.
func (m *Monitor) settle(ctx context.Context, store *monitored, finding Finding) error {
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
		return m.guard.stop(ErrNewEpoch)
	}
	err = judge{log: m.log, ledger: ledger}.judge(ctx, store.Store, finding.Contents)
	switch {
	case errors.Is(err, ErrRewound):
		return m.guard.stop(err)
	case errors.Is(err, ErrOtherLog):
		store.passed.Store(false)
		if !store.foreign.Swap(true) {
			m.logger.ErrorContext(ctx, "serving without a store, as if it were down", "error", err)
		}
		return err
	case err != nil:
		return err
	}
	if len(finding.Contents.Marks) == 0 {
		store.adoptions.Add(1)
	}
	store.passed.Store(true)
	store.foreign.Store(false)
	// A store with no room for its label is still ours, and the next check tries again.
	if err := finding.label(ctx, ledger); err != nil {
		m.logger.DebugContext(ctx, "could not label a store", "error", err)
	}
	return nil
}

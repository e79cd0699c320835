package recovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// storeTimeout is how long a store has to answer a check, before it counts as out of reach.
const storeTimeout = 3 * time.Second

// A Finding is the outcome of checking one store.
type Finding struct {
	Store    Store
	Contents Contents
	// Err is nil if the store may be used. Otherwise it wraps ErrOtherLog, ErrRewound or ErrUnreachable.
	Err error
}

// A Survey is the outcome of checking a process's stores against a log.
type Survey struct {
	// Ledger is the zero Ledger if the log was never started.
	Ledger   domain.Ledger
	Findings []Finding
}

// Check judges stores against a log, and changes nothing. It fails if the log cannot be read, and with
// ErrUnfinishedRestore if there is nothing whole to judge them against.
func Check(ctx context.Context, log Log, stores []Store) (Survey, error) {
	ledger, err := log.ledger(ctx)
	if err != nil {
		return Survey{}, err
	}
	findings := inspectAll(ctx, stores, ledger.Epochs)
	if err := checkRestoreFinished(ctx, log, findings); err != nil {
		return Survey{}, err
	}
	// Another process may have started the log meanwhile, or a command may have begun a new epoch.
	if ledger, err = log.ledger(ctx); err != nil {
		return Survey{}, err
	}
	return judgeAll(ctx, judge{log: log, ledger: ledger}, findings)
}

// CheckAgainst judges stores against a ledger that may not be in any store yet, as when it is a backup's.
func CheckAgainst(ctx context.Context, log Log, ledger domain.Ledger, stores []Store) (Survey, error) {
	return judgeAll(ctx, judge{log: log, ledger: ledger}, inspectAll(ctx, stores, ledger.Epochs))
}

func (l Log) ledger(ctx context.Context) (domain.Ledger, error) {
	if l.Store == nil {
		return domain.Ledger{}, nil
	}
	return eventstore.LoadLedger(ctx, l.Store)
}

func checkRestoreFinished(ctx context.Context, log Log, findings []Finding) error {
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Contents.Restoring != "" }) {
		return ErrUnfinishedRestore
	}
	if log.Store == nil {
		return nil
	}
	backup, err := log.Store.UnfinishedRestore(ctx)
	if backup != "" {
		return ErrUnfinishedRestore
	}
	return err
}

// inspectAll asks the stores side by side, so that those which are down cost one wait between them.
func inspectAll(ctx context.Context, stores []Store, epochs []domain.Epoch) []Finding {
	findings := make([]Finding, len(stores))
	var inspecting sync.WaitGroup
	for i, store := range stores {
		inspecting.Go(func() { findings[i] = inspect(ctx, store, epochs) })
	}
	inspecting.Wait()
	return findings
}

func inspect(ctx context.Context, store Store, epochs []domain.Epoch) Finding {
	if store.Shared {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, storeTimeout)
		defer cancel()
	}
	contents, err := store.inspect(ctx, epochs)
	if err != nil {
		return Finding{Store: store, Err: fmt.Errorf("%w %s: %w", ErrUnreachable, store, err)}
	}
	return Finding{Store: store, Contents: contents}
}

func judgeAll(ctx context.Context, j judge, findings []Finding) (Survey, error) {
	for i, finding := range findings {
		if finding.Err != nil {
			continue
		}
		err := j.judge(ctx, finding.Store, finding.Contents)
		if err != nil && !errors.Is(err, ErrOtherLog) && !errors.Is(err, ErrRewound) {
			return Survey{}, err
		}
		findings[i].Err = err
	}
	return Survey{Ledger: j.ledger, Findings: findings}, nil
}

// Problem gives the first finding that wraps one of the errors. They are tried in the order given.
func (s Survey) Problem(kinds ...error) error {
	for _, kind := range kinds {
		for _, finding := range s.Findings {
			if errors.Is(finding.Err, kind) {
				return finding.Err
			}
		}
	}
	return nil
}

// Find gives the finding for one kind of store, or the zero Finding if it was not checked.
func (s Survey) Find(kind Kind) Finding {
	for _, finding := range s.Findings {
		if finding.Store.Kind == kind {
			return finding
		}
	}
	return Finding{}
}

// Label puts the label of a log's current epoch on every store that could be reached and lacks it.
// The caller must have ruled out ErrOtherLog.
func (s Survey) Label(ctx context.Context, ledger domain.Ledger) error {
	var errs []error
	for _, finding := range s.Findings {
		if !errors.Is(finding.Err, ErrUnreachable) {
			errs = append(errs, finding.label(ctx, ledger))
		}
	}
	return errors.Join(errs...)
}

func (f Finding) label(ctx context.Context, ledger domain.Ledger) error {
	if f.Contents.Label.isCurrent(ledger) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	if err := f.Store.label(ctx, LabelOf(ledger)); err != nil {
		return fmt.Errorf("record the log in %s: %w", f.Store, err)
	}
	return nil
}

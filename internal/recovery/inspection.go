package recovery

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"linkledger/commands"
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

// An Inspection is the outcome of checking a process's stores against a log.
type Inspection struct {
	// Ledger is the zero Ledger if the log was never started.
	Ledger   domain.Ledger
	Findings []Finding
}

// Check compares stores with a log, and changes nothing. It fails if the log cannot be read, and with
// ErrUnfinishedRestore if there is nothing whole to check them against.
func Check(ctx context.Context, log Log, stores []Store) (Inspection, error) {
	ledger, err := log.ledger(ctx)
	if err != nil {
		return Inspection{}, err
	}
	findings := inspectAll(ctx, stores, ledger.Epochs)
	sideTable := Inspection{Findings: findings}.Find(SideTable)
	if err := CheckRestoreFinished(ctx, log.Store, sideTable.Contents.Restoring); err != nil {
		return Inspection{}, err
	}
	// Another process may have started the log meanwhile, or a command may have begun a new epoch.
	if ledger, err = log.ledger(ctx); err != nil {
		return Inspection{}, err
	}
	return checkAll(ctx, checker{log: log, ledger: ledger}, findings)
}

// CheckAgainst compares stores with a ledger that may not be in any store yet, as when it is a backup's.
func CheckAgainst(ctx context.Context, log Log, ledger domain.Ledger, stores []Store) (Inspection, error) {
	return checkAll(ctx, checker{log: log, ledger: ledger}, inspectAll(ctx, stores, ledger.Epochs))
}

func (l Log) ledger(ctx context.Context) (domain.Ledger, error) {
	if l.Store == nil {
		return domain.Ledger{}, nil
	}
	return eventstore.LoadLedger(ctx, l.Store)
}

// CheckRestoreFinished fails with ErrUnfinishedRestore from the start of a restore until its end. The event store,
// which may be nil, records an unfinished restore itself. Format version 1 recorded it in the side table.
func CheckRestoreFinished(ctx context.Context, log eventstore.Store, inSideTable eventstore.BackupDigest) error {
	if inSideTable != "" {
		return ErrUnfinishedRestore
	}
	if log == nil {
		return nil
	}
	inLog, err := log.UnfinishedRestore(ctx)
	if inLog != "" {
		return ErrUnfinishedRestore
	}
	return err
}

// inspectAll reads the stores concurrently, so that several that are down cost only one time-out.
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

func checkAll(ctx context.Context, c checker, findings []Finding) (Inspection, error) {
	for i, finding := range findings {
		if finding.Err != nil {
			continue
		}
		err := c.check(ctx, finding.Store, finding.Contents)
		if err != nil && !errors.Is(err, ErrOtherLog) && !errors.Is(err, ErrRewound) {
			return Inspection{}, err
		}
		findings[i].Err = err
	}
	return Inspection{Ledger: c.ledger, Findings: findings}, nil
}

// StartLogIfNew starts the log if the inspection found none, and gives the log's ledger. It can be repeated.
func (in Inspection) StartLogIfNew(ctx context.Context, log eventstore.Store) (domain.Ledger, error) {
	if in.Ledger.Exists() {
		return in.Ledger, nil
	}
	if _, err := commands.StartLog(ctx, log); err != nil {
		return domain.Ledger{}, err
	}
	return eventstore.LoadLedger(ctx, log)
}

// Problem gives the first finding that wraps one of the errors. They are tried in the order given.
func (in Inspection) Problem(kinds ...error) error {
	for _, kind := range kinds {
		for _, finding := range in.Findings {
			if errors.Is(finding.Err, kind) {
				return finding.Err
			}
		}
	}
	return nil
}

// Find gives the finding for one kind of store, or the zero Finding if it was not checked.
func (in Inspection) Find(kind Kind) Finding {
	for _, finding := range in.Findings {
		if finding.Store.Kind == kind {
			return finding
		}
	}
	return Finding{}
}

// Label puts the label of a log's current epoch on every store that could be reached and lacks it.
// The caller must have ruled out ErrOtherLog.
func (in Inspection) Label(ctx context.Context, ledger domain.Ledger) error {
	var errs []error
	for _, finding := range in.Findings {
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
	if err := f.Store.label(ctx, labelOf(ledger)); err != nil {
		return fmt.Errorf("record the log in %s: %w", f.Store, err)
	}
	return nil
}

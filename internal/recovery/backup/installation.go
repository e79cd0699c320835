package backup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkledger/clicks"
	"linkledger/commands"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
)

// An Installation opens the stores that a backup is restored into. Whoever made it closes them.
type Installation interface {
	recovery.Installation
	// StoresToCheck gives those of the kinds that the installation has. It contacts and creates nothing.
	StoresToCheck(kinds ...recovery.Kind) ([]recovery.Store, error)
	// OpenLogIfAny gives a Log with no Store if the log's file is missing. OpenLog creates that file.
	OpenLogIfAny(ctx context.Context) (recovery.Log, error)
	OpenLog(ctx context.Context) (eventstore.Store, error)
	OpenClickImporter(ctx context.Context) (clicks.Importer, error)
}

// A RestoreRequest is what an operator says to linkledger restore.
type RestoreRequest struct {
	File *File
	Keys Keys
	// TakeOver allows read models that are in use, and recovers from them what the backup lacks.
	TakeOver bool
	Progress ProgressFunc
	// List is given a take-over's repairs, while the read models still know what was lost. If it fails, the restore
	// stops.
	List func([]recovery.Repair) error
}

// Restore fills an installation's stores. It writes nothing until it has checked them all.
func Restore(ctx context.Context, installation Installation, request RestoreRequest) (Restored, error) {
	if err := installation.Lock(); err != nil {
		return Restored{}, err
	}
	stores, err := installation.StoresToCheck(recovery.AllKinds()...)
	if err != nil {
		return Restored{}, err
	}
	log, err := installation.OpenLogIfAny(ctx)
	if err != nil {
		return Restored{}, err
	}
	before, err := request.check(ctx, log, stores)
	if err != nil {
		return Restored{}, err
	}

	into, err := request.File.openTarget(ctx, installation, log.Store)
	if err != nil {
		return Restored{}, err
	}
	log.Store = into.Log
	into.Keys = request.Keys
	into.afterLog = func(ctx context.Context) error {
		return request.takeOverStores(ctx, installation, log, stores, before)
	}
	restored, err := request.File.Restore(ctx, into, time.Now(), request.Progress)
	if err != nil && !errors.Is(err, errOtherData) {
		err = fmt.Errorf("the restore stopped, and the same command resumes it: %w", err)
	}
	return restored, err
}

// check fails unless the log and the other stores may be restored into.
func (r RestoreRequest) check(
	ctx context.Context, log recovery.Log, stores []recovery.Store,
) (recovery.Inspection, error) {
	inspection, err := recovery.CheckAgainst(ctx, recovery.Log{Place: "the backup"}, r.File.Ledger, stores)
	if err != nil {
		return inspection, err
	}
	if log.Store != nil {
		inSideTable := inspection.Find(recovery.SideTable).Contents.Restoring
		if _, err := r.File.checkTarget(ctx, log.Store, r.Keys.Sealing, inSideTable); err != nil {
			return inspection, err
		}
	}
	return inspection, inspection.CheckRestorable(ctx, log, r.TakeOver)
}

// openTarget creates whatever is missing. The log is nil if it has no file yet.
func (f *File) openTarget(ctx context.Context, stores Installation, log eventstore.Store) (into Target, err error) {
	into.Log = log
	if log == nil {
		if into.Log, err = stores.OpenLog(ctx); err != nil {
			return into, err
		}
	}
	if into.Side, err = stores.OpenSideTable(ctx); err != nil {
		return into, err
	}
	if f.HasClicks() {
		into.Clicks, err = stores.OpenClickImporter(ctx)
	}
	return into, err
}

// takeOverStores labels the stores as those of a log that has just been restored. If asked to, it first repairs the
// log from the read models, as they were found before the restore.
func (r RestoreRequest) takeOverStores(
	ctx context.Context, installation Installation, log recovery.Log, stores []recovery.Store,
	before recovery.Inspection,
) error {
	ledger, err := eventstore.LoadLedger(ctx, log.Store)
	if err != nil {
		return err
	}
	// A click store with no label can be told from another log's only now that its links can be looked up.
	now, err := recovery.CheckAgainst(ctx, log, ledger, stores)
	if err != nil {
		return err
	}
	if err := now.Problem(recovery.ErrOtherLog); err != nil {
		return err
	}
	if r.TakeOver {
		writer, err := commands.NewRecovery(log.Store, ledger)
		if err != nil {
			return err
		}
		if err := before.RepairLog(ctx, installation, log.Store, writer, r.List); err != nil {
			return err
		}
	}
	return now.Label(ctx, ledger)
}

// RestoreClicks adds a backup's clicks to an installation's click store, and changes no other store.
// The backup must be of that installation's log, or its clicks would count for other links with the same codes.
func RestoreClicks(ctx context.Context, installation Installation, file *File, report ProgressFunc) error {
	stores, err := installation.StoresToCheck(recovery.ClickStore)
	if err != nil {
		return err
	}
	log, err := installation.OpenLogIfAny(ctx)
	if err != nil {
		return err
	}
	inspection, err := recovery.CheckForClicks(ctx, log, file.Ledger, stores[0])
	if err != nil {
		return err
	}
	if err := inspection.Label(ctx, inspection.Ledger); err != nil {
		return err
	}
	into, err := installation.OpenClickImporter(ctx)
	if err != nil {
		return err
	}
	return file.restoreClicks(ctx, into, report)
}

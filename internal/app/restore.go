package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"linkledger/clickhouse"
	"linkledger/clicks"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/commands"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/internal/recovery/backup"
)

// A RestoreRequest is what an operator says to linkledger restore.
type RestoreRequest struct {
	File *backup.File
	// TakeOver allows read models that are in use, and recovers from them what the backup lacks.
	TakeOver bool
	Progress backup.Report
	// List is given what a take-over mended, while the read models still know it. If it fails, the restore stops.
	List func([]recovery.Mended) error
}

// Restore fills the stores that the settings name. It writes nothing until it has checked them all.
func Restore(
	ctx context.Context, s Settings, logger *slog.Logger, request RestoreRequest,
) (_ backup.Restored, err error) {
	s = s.withEveryRole()
	file := request.File
	hasClicks := file.Clicks+file.Totals > 0
	if hasClicks {
		s.Clicks = "on" // They are restored whatever the setting, so their store is checked too.
	}
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	if err := lockDataDirIfUsed(s, &opened); err != nil {
		return backup.Restored{}, err
	}
	stores, err := openStoresToCheck(s, s.storeKinds(), logger, &opened)
	if err != nil {
		return backup.Restored{}, err
	}
	log, err := openLogIfAny(ctx, s, logger, &opened)
	if err != nil {
		return backup.Restored{}, err
	}
	survey, err := recovery.CheckAgainst(ctx, recovery.Log{Place: "the backup"}, file.Ledger, stores)
	if err != nil {
		return backup.Restored{}, err
	}
	if log.Store != nil {
		if _, err := file.CheckTarget(ctx, log.Store, survey.Find(recovery.SideTable).Contents.Restoring); err != nil {
			return backup.Restored{}, err
		}
	}
	if err := survey.CheckRestorable(ctx, log, request.TakeOver); err != nil {
		return backup.Restored{}, err
	}

	into, err := openRestoreTarget(ctx, s, log.Store, hasClicks, logger, &opened)
	if err != nil {
		return backup.Restored{}, err
	}
	log.Store = into.Log
	into.AfterLog = func(ctx context.Context) error { return takeOverStores(ctx, s, log, stores, survey, request, logger) }
	restored, err := file.Restore(ctx, into, time.Now(), request.Progress)
	if err != nil && !errors.Is(err, backup.ErrOtherData) {
		err = fmt.Errorf("the restore stopped, and the same command resumes it: %w", err)
	}
	return restored, err
}

// openRestoreTarget creates whatever is missing. The log is nil if it has no file yet.
func openRestoreTarget(
	ctx context.Context, s Settings, log eventstore.Store, hasClicks bool, logger *slog.Logger, opened *closers,
) (into backup.Target, err error) {
	into.Log = log
	if log == nil {
		if into.Log, err = openLog(ctx, s, logger); err != nil {
			return into, err
		}
		opened.add(into.Log)
	}
	if into.Side, err = openSideTable(ctx, s, logger); err != nil {
		return into, err
	}
	opened.add(into.Side)
	if hasClicks {
		into.Clicks, err = openClickImporter(ctx, s, opened)
	}
	return into, err
}

// takeOverStores makes the stores those of a log that has just been restored. The survey is from before the restore.
func takeOverStores(
	ctx context.Context, s Settings, log recovery.Log, stores []recovery.Store, before recovery.Survey,
	request RestoreRequest, logger *slog.Logger,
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
	if request.TakeOver {
		writer, err := commands.NewRecovery(log.Store, ledger)
		if err != nil {
			return err
		}
		if err := mendLog(ctx, s, log.Store, before, writer, request.List, logger); err != nil {
			return err
		}
	}
	return now.Label(ctx, ledger)
}

// RestoreClicks adds a backup's clicks to the click store that the settings name, and changes no other store.
// The backup must be of the log that the settings name, or its clicks would count for other links with the same codes.
func RestoreClicks(
	ctx context.Context, s Settings, logger *slog.Logger, file *backup.File, report backup.Report,
) (err error) {
	s = s.withEveryRole()
	s.Clicks = "on"
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	if s.ClickHouse == "" {
		lock, err := lockDataDir(s.DataDir)
		if err != nil {
			return err
		}
		opened.add(lock)
	}
	stores, err := openStoresToCheck(s, []recovery.Kind{recovery.ClickStore}, logger, &opened)
	if err != nil {
		return err
	}
	log, err := openLogIfAny(ctx, s, logger, &opened)
	if err != nil {
		return err
	}
	survey, err := recovery.CheckForClicks(ctx, log, file.Ledger, stores[0])
	if err != nil {
		return err
	}
	if err := survey.Label(ctx, survey.Ledger); err != nil {
		return err
	}
	into, err := openClickImporter(ctx, s, &opened)
	if err != nil {
		return err
	}
	return file.RestoreClicks(ctx, into, report)
}

func openClickImporter(ctx context.Context, s Settings, opened *closers) (clicks.Importer, error) {
	if s.ClickHouse == "" {
		store, err := sqliteclicks.Open(ctx, filepath.Join(s.DataDir, "clicks.db"))
		if err != nil {
			return nil, err
		}
		opened.add(store)
		return store, nil
	}
	db, err := clickhouse.Open(s.ClickHouse)
	if err == nil {
		opened.add(db)
		_, err = db.Boundary(ctx) // Clicks come last, which is late to learn that the server is down.
	}
	if err != nil {
		return nil, fmt.Errorf("--clickhouse: %w", err)
	}
	return db, nil
}

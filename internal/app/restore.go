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
	"linkledger/internal/backup"
)

// Restore fills the stores that the settings name.
func Restore(ctx context.Context, s Settings, logger *slog.Logger, file *backup.File, report backup.Report) (_ backup.Restored, err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	hasClicks := file.Clicks+file.Totals > 0
	if s.EventStore == "" || s.Postgres == "" || hasClicks && s.ClickHouse == "" {
		lock, err := lockDataDir(s.DataDir)
		if err != nil {
			return backup.Restored{}, err
		}
		opened.add(lock)
	}
	var into backup.Target
	if into.Log, err = openLog(ctx, s, logger); err != nil {
		return backup.Restored{}, err
	}
	opened.add(into.Log)
	if into.Side, err = openSideTable(ctx, s, logger); err != nil {
		return backup.Restored{}, err
	}
	opened.add(into.Side)
	if hasClicks {
		if into.Clicks, err = openClickImporter(ctx, s, &opened); err != nil {
			return backup.Restored{}, err
		}
	}
	restored, err := file.Restore(ctx, into, time.Now(), report)
	if err != nil && !errors.Is(err, backup.ErrOtherData) {
		err = fmt.Errorf("the restore stopped, and the same command resumes it: %w", err)
	}
	return restored, err
}

// RestoreClicks adds a backup's clicks to the click store that the settings name, and touches no other store.
func RestoreClicks(ctx context.Context, s Settings, file *backup.File, report backup.Report) (err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	if s.ClickHouse == "" {
		lock, err := lockDataDir(s.DataDir)
		if err != nil {
			return err
		}
		opened.add(lock)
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

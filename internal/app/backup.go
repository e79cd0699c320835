package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"linkledger/clicks"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/internal/backup"
)

// NotInBackup names what must be saved separately.
func (s Settings) NotInBackup() []string {
	parts := []string{"the signing key, in the folder " + cmp.Or(s.AuditDir, filepath.Join(s.DataDir, "audit"))}
	if s.ClickHouse != "" {
		parts = append(parts, "the clicks in ClickHouse")
	}
	return parts
}

// WithBackupSource opens the stores that a backup is taken from, beside any running serve, and calls use with them.
func WithBackupSource(ctx context.Context, s Settings, logger *slog.Logger, use func(backup.Source) error) (err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	var from backup.Source
	if from.Log, _, err = openExistingLog(ctx, s, logger, &opened); err != nil {
		return err
	}
	// Opening would make an empty table, and the backup would quietly lack the real one.
	if _, err := os.Stat(filepath.Join(s.DataDir, "side.db")); err != nil && s.Postgres == "" && s.EventStore != "" {
		return fmt.Errorf("found no side table; pass the same --postgres or --data-dir as to serve: %w", err)
	}
	if from.Side, err = openSideTable(ctx, s, logger); err != nil {
		return err
	}
	opened.add(from.Side)
	if s.ClickHouse == "" {
		if from.Clicks, err = openClickExporter(ctx, s, logger, &opened); err != nil {
			return err
		}
	}
	return use(from)
}

// openClickExporter gives nil if no clicks were ever kept in the data folder.
func openClickExporter(ctx context.Context, s Settings, logger *slog.Logger, opened *closers) (exporter clicks.Exporter, err error) {
	path := filepath.Join(s.DataDir, "clicks.db")
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if s.countsClicks() {
			logger.WarnContext(ctx, "the backup will hold no clicks, because there is no such file", "file", path)
		}
		return exporter, nil
	}
	store, err := sqliteclicks.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	opened.add(store)
	return store, nil
}

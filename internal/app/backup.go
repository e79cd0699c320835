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
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/internal/recovery/backup"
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
	used := []recovery.Kind{recovery.SideTable}
	if s.ClickHouse == "" {
		used = append(used, recovery.ClickStore)
	}
	checked := s
	checked.Clicks = "on" // The file of clicks is saved whatever the setting, so it is checked too.
	log, _, err := openExistingLog(ctx, checked, used, logger, &opened)
	if err != nil {
		return err
	}
	from := backup.Source{Log: log.Store}
	// Opening would make an empty table, and the backup would quietly lack the real one.
	if _, err := os.Stat(filepath.Join(s.DataDir, "side.db")); err != nil && s.Postgres == "" {
		return fmt.Errorf("found no side table; pass the same --postgres or --data-dir as to serve: %w", err)
	}
	if from.Side, err = openSideTable(ctx, s, logger); err != nil {
		return err
	}
	opened.add(from.Side)
	if from.Clicks, err = openClickExporter(ctx, s, from.Log, logger, &opened); err != nil {
		return err
	}
	return use(from)
}

// openClickExporter gives nil if the data folder has none of the log's clicks.
// With ClickHouse, it has those that have not been moved yet.
func openClickExporter(
	ctx context.Context, s Settings, log eventstore.StreamReader, logger *slog.Logger, opened *closers,
) (exporter clicks.Exporter, err error) {
	path := s.clickFile()
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if s.countsClicks() && s.ClickHouse == "" {
			logger.WarnContext(ctx, "the backup will hold no clicks, because there is no such file", "file", path)
		}
		return exporter, nil
	}
	store, err := sqliteclicks.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	opened.add(store)
	if s.ClickHouse == "" {
		return store, nil
	}
	err = checkClicksOfLog(ctx, store, log)
	if errors.Is(err, clicks.ErrOtherLog) {
		logger.WarnContext(ctx, "the backup leaves out a click file", "file", path, "error", err)
		return exporter, nil
	}
	return store, err
}

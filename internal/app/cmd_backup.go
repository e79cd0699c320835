package app

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"linkledger/clicks"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/internal/recovery/backup"
)

// NotInBackup names what must be saved separately.
func (s Settings) NotInBackup() []string {
	parts := []string{"the signing key, in the folder " + s.signingDir()}
	if s.EncryptionKeyFile != "" {
		parts = append(parts, "the encryption key, without which it cannot be restored")
	}
	if s.ClickHouse != "" {
		parts = append(parts, "the clicks in ClickHouse")
	}
	return parts
}

// WithBackupSource opens the stores that a backup is taken from, beside any running serve, and calls use with them.
func WithBackupSource(ctx context.Context, s Settings, logger *slog.Logger, use func(backup.Source) error) (err error) {
	expectsClickFile := s.countsClicks() && s.ClickHouse == ""
	s.Clicks = "on" // The file of clicks is saved whatever the setting, so it is checked too.
	in := wholeInstallation(s, logger)
	defer func() { err = in.close(err) }()
	used := []recovery.Kind{recovery.SideTable}
	if s.ClickHouse == "" {
		used = append(used, recovery.ClickStore)
	}
	log, _, err := in.OpenExistingLog(ctx, used...)
	if err != nil {
		return err
	}
	from := backup.Source{Log: log.Store, Sealer: in.sealer}
	if from.Side, err = in.openExistingSideTable(ctx); err != nil {
		return err
	}
	if from.Clicks, err = in.openClickExporter(ctx, log.Store, expectsClickFile); err != nil {
		return err
	}
	return use(from)
}

// openClickExporter gives nil if the data folder has none of the log's clicks, and warns if it was expected to.
// With ClickHouse, the folder has the clicks that have not been moved yet.
func (in *installation) openClickExporter(
	ctx context.Context, log eventstore.Store, expected bool,
) (none clicks.Exporter, err error) {
	path := in.settings.dir().Clicks()
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if expected {
			in.logger.WarnContext(ctx, "the backup will hold no clicks, because there is no such file", "file", path)
		}
		return none, nil
	}
	store, err := in.openClickFile(ctx)
	if err != nil || in.settings.ClickHouse == "" {
		return store, err
	}
	// The file is no longer the click store, so it was not checked with the others.
	err = recovery.CheckClickStore(ctx, log, store)
	if errors.Is(err, clicks.ErrOtherLog) {
		in.logger.WarnContext(ctx, "the backup leaves out a click file", "file", path, "error", err)
		return none, nil
	}
	return store, err
}

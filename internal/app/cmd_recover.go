package app

import (
	"context"
	"log/slog"

	"linkledger/commands"
	"linkledger/eventstore/sealing"
	"linkledger/internal/recovery"
	"linkledger/internal/recovery/backup"
)

// Recover runs recovery.Recover on the stores that the settings name.
func Recover(
	ctx context.Context, s Settings, logger *slog.Logger, request recovery.Request,
) (recovery.Recovered, error) {
	in := wholeInstallation(s, logger)
	recovered, err := recovery.Recover(ctx, in, request)
	if err == nil {
		// The repairs may be the first events under a new key.
		err = commands.RecordEncryptionKeys(ctx, in.masked, in.keyring.IDs())
	}
	return recovered, in.close(err)
}

// Restore runs backup.Restore on the stores that the settings name.
func Restore(
	ctx context.Context, s Settings, logger *slog.Logger, request backup.RestoreRequest,
) (backup.Restored, error) {
	if request.File.HasClicks() {
		s.Clicks = "on" // They are restored whatever the setting, so their store is checked too.
	}
	in := wholeInstallation(s, logger)
	if err := in.readKeyring(); err != nil {
		return backup.Restored{}, err
	}
	// The log is empty, so it is the backup that knows which key is the newest.
	var err error
	if in.sealer, err = sealing.NewSealer(in.keyring, request.File.Encryption); err != nil {
		return backup.Restored{}, err
	}
	request.Keys = backup.Keys{Sealing: in.sealer.KeyID(), All: in.keyring.IDs()}
	restored, err := backup.Restore(ctx, in, request)
	return restored, in.close(err)
}

// RestoreClicks runs backup.RestoreClicks on the click store that the settings name.
func RestoreClicks(
	ctx context.Context, s Settings, logger *slog.Logger, file *backup.File, report backup.ProgressFunc,
) error {
	s.Clicks = "on"
	in := wholeInstallation(s, logger)
	// ClickHouse can be filled while serve runs, and the SQLite file cannot.
	if s.ClickHouse == "" {
		if err := in.Lock(); err != nil {
			return err
		}
	}
	return in.close(backup.RestoreClicks(ctx, in, file, report))
}

package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// Migrations are the steps that create a store's tables and bring them up to date.
type Migrations struct {
	// Files has goose's SQL files, in a folder named migrations.
	Files fs.FS
	// VersionTable records which of them have been applied. Stores that can share a database each need their own.
	VersionTable string
}

// ApplyToPostgres migrates a database. Processes that do so at once take turns.
// If the server gave no answer, so that waiting for it could help, the error wraps errUnavailable.
func (m Migrations) ApplyToPostgres(ctx context.Context, db *sql.DB, errUnavailable error) error {
	err := db.PingContext(ctx)
	if IsRefusal(err) {
		return err
	}
	if err != nil {
		return Wrap(errUnavailable, err)
	}
	const secondsBetweenTries, tries = 1, 300
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(secondsBetweenTries, tries))
	if err != nil {
		return err
	}
	if err := m.apply(ctx, goose.DialectPostgres, db, goose.WithSessionLocker(locker)); err != nil {
		return fmt.Errorf("prepare its tables: %w", err)
	}
	return nil
}

// applyUnderFileLock migrates a SQLite database. The lock makes processes take turns, which goose does only for
// servers.
func (m Migrations) applyUnderFileLock(ctx context.Context, db *sql.DB, lockPath string) error {
	fileLock := flock.New(lockPath)
	if _, err := fileLock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(m.apply(ctx, goose.DialectSQLite3, db), fileLock.Unlock())
}

// apply runs the steps that the database lacks, and refuses a database that a newer release has migrated further.
func (m Migrations) apply(ctx context.Context, dialect goose.Dialect, db *sql.DB, opts ...goose.ProviderOption) error {
	files, err := fs.Sub(m.Files, "migrations")
	if err != nil {
		return err
	}
	opts = append(opts, goose.WithTableName(m.VersionTable), goose.WithDisableGlobalRegistry(true))
	provider, err := goose.NewProvider(dialect, db, files, opts...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		return fmt.Errorf(
			"its tables are at version %d and this release knows only up to %d; run a newer release", stored, known,
		)
	}
	return err
}

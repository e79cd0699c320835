// Package sqldb holds what every store needs to open SQLite or PostgreSQL.
// It imports nothing of ours, so any store may use it.
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// OpenSQLite opens a database that only its owner can read, creating it as needed.
// The settings are the driver's, as a query string that begins with "?".
func OpenSQLite(ctx context.Context, path, settings string) (*sql.DB, error) {
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	address := "file:" + url.PathEscape(filepath.ToSlash(path)) + settings
	db, err := connect(ctx, address)
	if lacksRoomForIndex(err) {
		// Even reading needs a -shm file, through which processes share the index of the write-ahead log. With no
		// room for one, keep the index in memory. That locks other processes out until the database is closed.
		db, err = connect(ctx, address+"&vfs=unix-excl")
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

// connect reads from the database, since the driver opens nothing until it must.
func connect(ctx context.Context, address string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	var version int
	if err := db.QueryRowContext(ctx, "PRAGMA schema_version").Scan(&version); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func lacksRoomForIndex(err error) bool {
	failure, ok := errors.AsType[*driver.Error](err)
	return ok && (failure.Code() == codes.SQLITE_IOERR_SHMSIZE || failure.Code() == codes.SQLITE_IOERR_SHMOPEN)
}

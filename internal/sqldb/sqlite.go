// Package sqldb opens and migrates SQLite and PostgreSQL databases. Each store says which settings it needs.
// It imports nothing of ours, so any store may use it.
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	"github.com/pressly/goose/v3"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// SQLite says how a store uses its file. Every transaction that may write takes the file's one write lock as it begins.
type SQLite struct {
	// Pragmas are set on each connection, and are written as in "synchronous(FULL)".
	Pragmas []string
	// MaxOpen limits the connections, and MaxIdle says how many are kept while they are not in use.
	MaxOpen, MaxIdle int
	// Migrations, if there are any, are applied by Open.
	Migrations *Migrations
	// LockWhileMigrating is for a file that several processes may create at once. The lock is a file beside it.
	LockWhileMigrating bool
}

// Open opens a database that only its owner can read, creating and migrating it as needed.
func (s SQLite) Open(ctx context.Context, path string) (*sql.DB, error) {
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	address := "file:" + url.PathEscape(filepath.ToSlash(path)) + "?_txlock=immediate"
	for _, pragma := range s.Pragmas {
		address += "&_pragma=" + pragma
	}
	db, err := connect(ctx, address)
	if lacksRoomForIndex(err) {
		// Even reading needs a -shm file, through which processes share the index of the write-ahead log. With no
		// room for one, keep the index in memory. That locks other processes out until the database is closed.
		db, err = connect(ctx, address+"&vfs=unix-excl")
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	if err := s.migrate(ctx, db, path); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	db.SetMaxOpenConns(s.MaxOpen)
	db.SetMaxIdleConns(s.MaxIdle)
	return db, nil
}

func (s SQLite) migrate(ctx context.Context, db *sql.DB, path string) error {
	switch {
	case s.Migrations == nil:
		return nil
	case s.LockWhileMigrating:
		return s.Migrations.applyUnderFileLock(ctx, db, path+".lock")
	default:
		return s.Migrations.apply(ctx, goose.DialectSQLite3, db)
	}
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

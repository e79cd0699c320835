package sidetable

import (
	"context"
	"database/sql"
	"embed"
	"errors"

	"linkledger/internal/sqldb"
)

//go:embed migrations
var migrationFiles embed.FS

var migrations = sqldb.Migrations{Files: migrationFiles, VersionTable: "side_migrations"}

var sqliteSettings = sqldb.SQLite{
	// A write-ahead log would keep old pages, erased values included. A rollback journal is emptied by each commit.
	Pragmas: []string{"busy_timeout(5000)", "journal_mode(TRUNCATE)", "synchronous(FULL)", "secure_delete(ON)"},
	// With that journal, readers and writers exclude each other. They queue more fairly for one connection than for
	// the file's lock.
	MaxOpen:            1,
	MaxIdle:            1,
	Migrations:         &migrations,
	LockWhileMigrating: true,
}

// OpenSQLite opens the table in a file of its own, creating or migrating it as needed.
func OpenSQLite(ctx context.Context, path string) (*Table, error) {
	db, err := sqliteSettings.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return &Table{db: db, isFile: true}, nil
}

// OpenPostgres connects, and creates or migrates the table. Several processes may do so at once.
// If waiting for the server could help, the error wraps ErrUnavailable.
func OpenPostgres(ctx context.Context, url string) (*Table, error) {
	db, err := sqldb.SharedPostgres().Open(url)
	if err != nil {
		return nil, err
	}
	if err := migrations.ApplyToPostgres(ctx, db, ErrUnavailable); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return New(db), nil
}

// New gives the table that OpenPostgres has created, or will have before its first use, on another handle.
func New(db *sql.DB) *Table { return &Table{db: db} }

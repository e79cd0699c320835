package sidetable

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"

	"linkledger/internal/sqldb"
)

// A write-ahead log would keep old pages, erased values included. A rollback journal is emptied by each commit.
const sqliteSettings = "?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(TRUNCATE)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)"

// OpenSQLite opens the table in a file of its own, creating or migrating it as needed.
func OpenSQLite(ctx context.Context, path string) (*Table, error) {
	db, err := sqldb.OpenSQLite(ctx, path, sqliteSettings)
	if err != nil {
		return nil, err
	}
	if err := migrateSQLite(ctx, db, path+".lock"); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	// Readers and writers exclude each other, and queue more fairly here than for the file's lock.
	db.SetMaxOpenConns(1)
	return &Table{db: db}, nil
}

// migrateSQLite makes processes take turns, which goose does only for servers.
func migrateSQLite(ctx context.Context, db *sql.DB, lockFile string) error {
	lock := flock.New(lockFile)
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(migrate(ctx, goose.DialectSQLite3, db), lock.Unlock())
}

// Package sqlite keeps the audit tree in one SQLite file.
package sqlite

import (
	"context"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// A power cut may lose the last commits, with their bookmark; the log then gives them again.
const settings = "?_txlock=immediate&_pragma=busy_timeout(20000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)"

// Open opens the file, creating it as needed.
func Open(ctx context.Context, path string, epoch domain.Epoch) (*audit.Tree, error) {
	db, err := sqldb.OpenSQLite(ctx, path, settings)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(4)
	// Every transaction here already holds the file's one write lock.
	return audit.OpenTree(ctx, db, "SELECT 1", epoch)
}

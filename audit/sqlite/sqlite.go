// Package sqlite keeps the audit tree in one SQLite file.
package sqlite

import (
	"context"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/internal/sqldb"
)

var settings = sqldb.SQLite{
	// A power cut may lose the last commits, with their bookmark; the log then gives them again.
	Pragmas: []string{"busy_timeout(20000)", "journal_mode(WAL)", "synchronous(NORMAL)"},
	MaxOpen: 4,
	MaxIdle: 2,
}

// Open opens the file, creating it as needed.
func Open(ctx context.Context, path string, epoch domain.Epoch) (*audit.Tree, error) {
	db, err := settings.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	// Every transaction here already holds the file's one write lock.
	return audit.OpenTree(ctx, db, "SELECT 1", epoch)
}

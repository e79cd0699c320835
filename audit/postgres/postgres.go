// Package postgres keeps the audit tree in PostgreSQL, for any number of processes.
package postgres

import (
	"context"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// Open connects, and creates the tables if they are missing. After that, audit.NewTree can use any connection.
func Open(ctx context.Context, url string, epoch domain.Epoch) (*audit.Tree, error) {
	db, err := sqldb.SharedPostgres().Open(url)
	if err != nil {
		return nil, err
	}
	return audit.OpenTree(ctx, db, "SELECT pg_advisory_xact_lock(hashtext('linkledger audit'))", epoch)
}

// Package postgres keeps the audit tree in PostgreSQL, for any number of processes.
package postgres

import (
	"context"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/internal/sqldb"
)

var settings = sqldb.Postgres{
	MaxOpen: 3,
	MaxIdle: 2,
	Parameters: map[string]string{
		// A frozen worker loses its lock after this, so that another can take over.
		"idle_in_transaction_session_timeout": "10s",
		"default_transaction_isolation":       "read committed",
	},
}

// Open connects, and creates the tables if they are missing.
func Open(ctx context.Context, url string, epoch domain.Epoch) (*audit.Tree, error) {
	db, err := settings.Open(url, nil)
	if err != nil {
		return nil, err
	}
	return audit.OpenTree(ctx, db, "SELECT pg_advisory_xact_lock(hashtext('linkledger audit'))", epoch)
}

// OpenLater does not need the server to be up. Each connection waits for ready, which must have called Open.
func OpenLater(url string, epoch domain.Epoch, ready func(context.Context) error) (*audit.Tree, error) {
	db, err := settings.Open(url, ready)
	if err != nil {
		return nil, err
	}
	return audit.NewTree(db, epoch), nil
}

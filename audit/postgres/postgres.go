// Package postgres keeps the audit tree in PostgreSQL, for any number of processes.
package postgres

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"linkledger/audit"
	"linkledger/domain"
)

// Open connects, and creates the tables if they are missing.
func Open(ctx context.Context, url string, epoch domain.Epoch) (*audit.Tree, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 3*time.Second)
	// A frozen worker loses its lock after this, so that another can take over.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "10s"
	config.RuntimeParams["default_transaction_isolation"] = "read committed"
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(3)
	return audit.OpenTree(ctx, db, "SELECT pg_advisory_xact_lock(hashtext('linkledger audit'))", epoch)
}

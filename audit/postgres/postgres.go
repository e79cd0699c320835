// Package postgres keeps the audit tree in PostgreSQL, for any number of processes.
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// Open connects, and creates the tables if they are missing.
func Open(ctx context.Context, url string, epoch domain.Epoch) (*audit.Tree, error) {
	db, err := newPool(url)
	if err != nil {
		return nil, err
	}
	return audit.OpenTree(ctx, db, "SELECT pg_advisory_xact_lock(hashtext('linkledger audit'))", epoch)
}

// OpenLater does not need the server to be up. Each connection waits for ready, which must have called Open.
func OpenLater(url string, epoch domain.Epoch, ready func(context.Context) error) (*audit.Tree, error) {
	db, err := newPool(url, sqldb.BeforeConnect(ready))
	if err != nil {
		return nil, err
	}
	return audit.NewTree(db, epoch), nil
}

func newPool(url string, options ...stdlib.OptionOpenDB) (*sql.DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 3*time.Second)
	// A frozen worker loses its lock after this, so that another can take over.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "10s"
	config.RuntimeParams["default_transaction_isolation"] = "read committed"
	db := stdlib.OpenDB(*config, options...)
	db.SetMaxOpenConns(3)
	return db, nil
}

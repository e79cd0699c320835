package sidetable

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"linkledger/internal/sqldb"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	postgresConnections = 3
	connectTimeout      = 3 * time.Second
)

// At a stricter level the loser of a Swap would get an error in place of an answer.
const postgresSession = "SET default_transaction_isolation = 'read committed'"

// OpenPostgres connects, and creates or migrates the table. Several processes may do so at once.
// If waiting for the server could help, the error wraps ErrUnavailable.
func OpenPostgres(ctx context.Context, url string) (*Table, error) {
	db, err := newPostgresPool(url)
	if err != nil {
		return nil, err
	}
	if err := migratePostgres(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Table{db: db}, nil
}

// OpenPostgresLater does not need the server to be up. Each connection waits for ready, which must have called
// OpenPostgres.
func OpenPostgresLater(url string, ready func(context.Context) error) (*Table, error) {
	db, err := newPostgresPool(url, sqldb.BeforeConnect(ready))
	if err != nil {
		return nil, err
	}
	return &Table{db: db}, nil
}

func newPostgresPool(url string, options ...stdlib.OptionOpenDB) (*sql.DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	options = append(options, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, postgresSession)
		return err
	}))
	db := stdlib.OpenDB(*config, options...)
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return db, nil
}

func migratePostgres(ctx context.Context, db *sql.DB) error {
	if err := db.PingContext(ctx); err != nil {
		if sqldb.IsRefusal(err) {
			return err
		}
		return unavailable(err)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err != nil {
		return err
	}
	return migrate(ctx, goose.DialectPostgres, db, goose.WithSessionLocker(locker))
}

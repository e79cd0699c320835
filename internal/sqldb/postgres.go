package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

const defaultConnectTimeout = 3 * time.Second

// Postgres says how a store uses PostgreSQL.
type Postgres struct {
	// MaxOpen limits the connections, and MaxIdle says how many Open's pool keeps while they are not in use.
	MaxOpen, MaxIdle int
	// ConnectTimeout applies if the URL has no connect_timeout. Zero means three seconds.
	ConnectTimeout time.Duration
	// Parameters are sent with each request to connect.
	Parameters map[string]string
	// Session is SQL that runs on each new connection.
	Session string
	// PlanEachQuery has the server plan every query for its own values, and not reuse a plan.
	PlanEachQuery bool
	// PrimaryOnly refuses to connect to a standby.
	PrimaryOnly bool
}

// Open gives a pool of connections, and does not need the server to be up.
// If ready is not nil, each new connection waits for it, and fails if it does.
func (p Postgres) Open(url string, ready func(context.Context) error) (*sql.DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	p.configure(config)
	options := []stdlib.OptionOpenDB{stdlib.OptionAfterConnect(p.startSession)}
	if ready != nil {
		awaitReady := func(ctx context.Context, _ *pgx.ConnConfig) error { return ready(ctx) }
		options = append(options, stdlib.OptionBeforeConnect(awaitReady))
	}
	db := stdlib.OpenDB(*config, options...)
	db.SetMaxOpenConns(p.MaxOpen)
	db.SetMaxIdleConns(p.MaxIdle)
	return db, nil
}

// OpenPool migrates the database as ApplyToPostgres does, and gives a pool with pgx's own interface.
// The URL's pool_max_conns, if it has one, takes the place of MaxOpen.
func (p Postgres) OpenPool(ctx context.Context, url string, m Migrations, errUnavailable error) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	p.configure(config.ConnConfig)
	config.AfterConnect = p.startSession
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = int32(p.MaxOpen)
	}
	// Migrations get a connection of their own, since the session's time-outs are meant for short transactions.
	db := stdlib.OpenDB(*config.ConnConfig)
	defer db.Close()
	if err := m.ApplyToPostgres(ctx, db, errUnavailable); err != nil {
		return nil, err
	}
	return pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
}

func (p Postgres) configure(config *pgx.ConnConfig) {
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, p.ConnectTimeout, defaultConnectTimeout)
	maps.Copy(config.RuntimeParams, p.Parameters)
	if p.PlanEachQuery {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if p.PrimaryOnly {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary
	}
}

func (p Postgres) startSession(ctx context.Context, conn *pgx.Conn) error {
	if p.Session == "" {
		return nil
	}
	_, err := conn.Exec(ctx, p.Session)
	return err
}

// IsRefusal reports whether a PostgreSQL server that is up said no, as to a password or a database name.
// It will go on saying no, so waiting for it cannot help.
func IsRefusal(err error) bool {
	const cannotConnectNow = "57P03"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code != cannotConnectNow
}

package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	defaultConnectTimeout = 3 * time.Second
	// idleTimeout is how soon a pool gives back the connections that a burst made it open.
	idleTimeout = 30 * time.Second
)

// Postgres says how a pool of connections uses PostgreSQL.
type Postgres struct {
	// MaxOpen limits the connections.
	MaxOpen int
	// Resizable lets the URL's pool_max_conns take the place of MaxOpen.
	Resizable bool
	// KeepOne keeps a connection open for good, so that other clients cannot leave the pool with none by using up the
	// server's connections.
	KeepOne bool
	// ConnectTimeout applies if the URL has no connect_timeout. Zero means three seconds.
	ConnectTimeout time.Duration
	// Session is SQL that runs on each new connection. Settings go here, since poolers refuse start-up parameters.
	Session string
	// PlanEachQuery has the server plan every query for its own values, and not reuse a plan.
	PlanEachQuery bool
	// PrimaryOnly refuses to connect to a standby.
	PrimaryOnly bool
	// NeverCancel lets the server finish a statement that its caller has given up on. A commit that is cancelled while
	// it waits for a synchronous standby becomes visible without one, and a retry would then acknowledge it.
	NeverCancel bool
}

// SharedPostgres gives the settings of the database that holds the dashboard, the audit tree and the side table.
func SharedPostgres() Postgres {
	return Postgres{
		MaxOpen:   6,
		Resizable: true,
		// A frozen worker loses its lock on a bookmark after the time-out, so that another can take over.
		Session: `SET idle_in_transaction_session_timeout = '10s'; SET jit = off`,
		// The dashboard's best index depends on how rare a word or a tag is.
		PlanEachQuery: true,
	}
}

// OpenPool gives a pool with pgx's own interface, and does not need the server to be up.
// If ready is not nil, each new connection waits for it, and fails if it does.
func (p Postgres) OpenPool(server *Server, ready func(context.Context) error) (*pgxpool.Pool, error) {
	config := server.config.Copy()
	p.limit(config)
	p.configure(config.ConnConfig)
	config.BeforeConnect = func(ctx context.Context, next *pgx.ConnConfig) error {
		if ready != nil {
			if err := ready(ctx); err != nil {
				return err
			}
		}
		return server.Aim(ctx, next)
	}
	sessions := &sessions{settings: p.Session, neverCancel: p.NeverCancel}
	config.AfterConnect = sessions.start
	config.BeforeClose = sessions.end
	return pgxpool.NewWithConfig(context.Background(), config)
}

// limit sets how many connections the pool has, and for how long.
func (p Postgres) limit(config *pgxpool.Config) {
	inURL := func(option string) bool { return strings.Contains(config.ConnString(), option+"=") }
	if !p.Resizable || !inURL("pool_max_conns") {
		config.MaxConns = int32(p.MaxOpen)
	}
	if !inURL("pool_max_conn_idle_time") {
		config.MaxConnIdleTime = idleTimeout
		config.HealthCheckPeriod = min(config.HealthCheckPeriod, idleTimeout/3)
	}
	if !inURL("pool_max_conn_lifetime") && p.KeepOne {
		config.MaxConnLifetime = 0
	}
	if p.KeepOne {
		config.MinConns = max(config.MinConns, 1)
	}
	config.MinConns = min(config.MinConns, config.MaxConns)
	config.MinIdleConns = min(config.MinIdleConns, config.MaxConns)
}

func (p Postgres) configure(config *pgx.ConnConfig) {
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, p.ConnectTimeout, defaultConnectTimeout)
	if p.PlanEachQuery {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if p.PrimaryOnly {
		config.ValidateConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
			return explainSilence(pgconn.ValidateConnectTargetSessionAttrsPrimary(ctx, conn))
		}
	}
}

// Open gives a handle with a pool of its own, and does not need the server to be up.
func (p Postgres) Open(url string) (*sql.DB, error) {
	server, err := OpenServer(url)
	if err != nil {
		return nil, err
	}
	pool, err := p.OpenPool(server, nil)
	if err != nil {
		return nil, errors.Join(err, server.Close())
	}
	db := sql.OpenDB(poolOwner{Connector: stdlib.GetPoolConnector(pool), pool: pool, server: server})
	db.SetMaxIdleConns(0) // The pool keeps them.
	return db, nil
}

// A poolOwner closes its pool when the handle that uses it is closed.
type poolOwner struct {
	driver.Connector
	pool   *pgxpool.Pool
	server *Server
}

func (o poolOwner) Close() error {
	o.pool.Close()
	return o.server.Close()
}

// Shares divide one pool, so that no kind of work can take every connection.
type Shares struct {
	// Requests is for reads that clients ask for, which may be slow and many.
	Requests *sql.DB
	// Jobs is for a worker's projections and sweeps.
	Jobs *sql.DB
	// Quick is for short statements. It may use any connection, and the other two always leave it one.
	Quick *sql.DB

	pool *pgxpool.Pool
}

// Divide takes over a pool, and makes its shares. In a process that does not both answer requests and run jobs, those
// two are one share.
func Divide(pool *pgxpool.Pool, requestsAndJobs bool) (Shares, error) {
	const shareCount = 3
	size := int(pool.Config().MaxConns)
	if size < shareCount {
		pool.Close()
		return Shares{}, fmt.Errorf(
			"pool_max_conns must be at least %d, so that slow lists cannot hold up a takedown", shareCount)
	}
	share := func(limit int) *sql.DB {
		db := stdlib.OpenDBFromPool(pool)
		db.SetMaxOpenConns(limit)
		return db
	}
	if !requestsAndJobs {
		either := share(size - 1)
		return Shares{Requests: either, Jobs: either, Quick: share(size), pool: pool}, nil
	}
	requests := size / 2
	return Shares{Requests: share(requests), Jobs: share(size - requests - 1), Quick: share(size), pool: pool}, nil
}

// Close closes the shares and their pool.
func (s Shares) Close() error {
	defer s.pool.Close()
	return errors.Join(s.Requests.Close(), s.Jobs.Close(), s.Quick.Close())
}

// Package postgres keeps the log in PostgreSQL, for any number of processes.
package postgres

import (
	"context"
	"embed"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
	"linkledger/eventstore/internal/migrate"
	"linkledger/eventstore/internal/signal"
	"linkledger/internal/sqldb"
)

//go:embed migrations
var migrations embed.FS

const (
	defaultConnections = 10
	connectTimeout     = 3 * time.Second
)

// session makes a connection keep the contract, whatever the server's defaults are. Sequential
// scans are off because a plan made while the table was small would be kept as it grows.
// Every query has one good plan, so it is made once.
const session = `
	SET default_transaction_isolation = 'read committed';
	SET lock_timeout = '5s';
	SET idle_in_transaction_session_timeout = '15s';
	SET enable_seqscan = off;
	SET plan_cache_mode = force_generic_plan;
	SET jit = off;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// A Store is an eventstore.Store in PostgreSQL.
type Store struct {
	pool      *pgxpool.Pool
	writer    *groupcommit.Writer
	changed   signal.Signal
	stop      context.CancelFunc
	listening sync.WaitGroup
}

// Open connects, and creates or migrates the tables. Several processes may do so at once.
// If waiting for the server could help, the error wraps eventstore.ErrUnavailable.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	// A standby's "no such stream" may be out of date, so only a primary will do.
	config.ConnConfig.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, session)
		return err
	}
	if err := migrateUp(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	pool, err := pgxpool.NewWithConfig(background, config)
	if err != nil {
		stop()
		return nil, err
	}
	s := &Store{pool: pool, stop: stop}
	s.writer = groupcommit.Start(s.commit)
	s.listening.Go(func() { s.listen(background, config.ConnConfig) })
	return s, nil
}

func migrateUp(ctx context.Context, config *pgx.ConnConfig) error {
	db := stdlib.OpenDB(*config)
	defer db.Close()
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
	if err := migrate.Up(ctx, goose.DialectPostgres, db, migrations, goose.WithSessionLocker(locker)); err != nil {
		return fmt.Errorf("prepare its tables: %w", err)
	}
	return nil
}

// Append implements eventstore.Store.
func (s *Store) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	return s.writer.Append(ctx, stream, expected, records...)
}

// AppendMany appends records of any streams, in order, in one commit.
func (s *Store) AppendMany(ctx context.Context, records []eventstore.Record) error {
	return s.writer.AppendMany(ctx, records)
}

// Changed implements eventstore.Reader.
func (s *Store) Changed() <-chan struct{} { return s.changed.Next() }

// Close implements eventstore.Store.
func (s *Store) Close() error {
	s.stop()
	s.writer.Close()
	s.listening.Wait()
	s.pool.Close()
	return nil
}

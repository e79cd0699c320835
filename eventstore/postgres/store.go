// Package postgres keeps the log in PostgreSQL, for any number of processes.
package postgres

import (
	"context"
	"embed"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
	"linkledger/eventstore/internal/signal"
	"linkledger/eventstore/internal/sqlread"
	"linkledger/internal/sqldb"
)

//go:embed migrations
var migrationFiles embed.FS

var migrations = sqldb.Migrations{Files: migrationFiles, VersionTable: "event_migrations"}

// session makes a connection keep the contract, whatever the server's defaults are. Sequential
// scans are off because a plan made while the table was small would be kept as it grows.
// Every query has one good plan, so it is made once.
const session = `
	SET lock_timeout = '5s';
	SET idle_in_transaction_session_timeout = '15s';
	SET enable_seqscan = off;
	SET plan_cache_mode = force_generic_plan;
	SET jit = off`

// defaultReaders is how many connections read, unless the URL has pool_max_conns.
const defaultReaders = 3

// A Store is an eventstore.Store in PostgreSQL.
type Store struct {
	sqlread.Reader
	*groupcommit.Writer

	server *sqldb.Server
	// pool is for reads. Commits take turns on the one connection of writer, so they never wait for a read.
	pool, writer *pgxpool.Pool
	// scans keeps reads of the whole log, as by a search or an export, from taking the pool's last connection.
	scans     *semaphore.Weighted
	changed   signal.Signal
	stop      context.CancelFunc
	listening sync.WaitGroup
}

// Open connects, and creates or migrates the tables. Several processes may do so at once.
// If waiting for the server could help, the error wraps eventstore.ErrUnavailable.
func Open(ctx context.Context, url string) (*Store, error) {
	if err := migrate(ctx, url); err != nil {
		return nil, err
	}
	server, err := sqldb.OpenServer(url)
	if err != nil {
		return nil, err
	}
	// A standby's "no such stream" may be out of date.
	writing := sqldb.Postgres{MaxOpen: 1, KeepOne: true, Session: session, PrimaryOnly: true, NeverCancel: true}
	writer, err := writing.OpenPool(server, nil)
	if err != nil {
		return nil, errors.Join(err, server.Close())
	}
	reading := sqldb.Postgres{
		MaxOpen: defaultReaders, Resizable: true, KeepOne: true, Session: session, PrimaryOnly: true,
	}
	pool, err := reading.OpenPool(server, nil)
	if err != nil {
		writer.Close()
		return nil, errors.Join(err, server.Close())
	}
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	scans := max(1, int64(pool.Config().MaxConns)-1)
	s := &Store{server: server, pool: pool, writer: writer, scans: semaphore.NewWeighted(scans), stop: stop}
	s.Reader = readerOf(pool)
	s.Writer = groupcommit.Start(s.commit)
	s.listening.Go(func() { s.listen(background, pool.Config().ConnConfig) })
	return s, nil
}

// migrate uses a connection of its own, since the session's time-outs are meant for short transactions.
func migrate(ctx context.Context, url string) error {
	db, err := sqldb.Postgres{MaxOpen: 1, PrimaryOnly: true}.Open(url)
	if err != nil {
		return err
	}
	defer db.Close()
	return migrations.ApplyToPostgres(ctx, db, eventstore.ErrUnavailable)
}

// ReadAll implements eventstore.Reader.
func (s *Store) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	if err := s.scans.Acquire(ctx, 1); err != nil {
		return nil, sqlread.Unavailable(err)
	}
	defer s.scans.Release(1)
	return s.Reader.ReadAll(ctx, after, limit)
}

// Changed implements eventstore.Reader.
func (s *Store) Changed() <-chan struct{} { return s.changed.Next() }

// Close implements eventstore.Store.
func (s *Store) Close() error {
	s.stop()
	s.Writer.Close()
	s.listening.Wait()
	var closing sync.WaitGroup // Each may wait for a server that is frozen.
	closing.Go(s.pool.Close)
	closing.Go(s.writer.Close)
	closing.Wait()
	return s.server.Close()
}

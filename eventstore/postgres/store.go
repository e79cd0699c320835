// Package postgres keeps the log in PostgreSQL, for any number of processes.
package postgres

import (
	"context"
	"embed"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
	"linkledger/eventstore/internal/signal"
	"linkledger/eventstore/internal/sqlread"
	"linkledger/internal/sqldb"
)

//go:embed migrations
var migrationFiles embed.FS

var migrations = sqldb.Migrations{Files: migrationFiles, VersionTable: "event_migrations"}

var settings = sqldb.Postgres{
	MaxOpen: 10,
	Session: session,
	// A standby's "no such stream" may be out of date.
	PrimaryOnly: true,
}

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
	sqlread.Reader
	*groupcommit.Writer

	pool      *pgxpool.Pool
	changed   signal.Signal
	stop      context.CancelFunc
	listening sync.WaitGroup
}

// Open connects, and creates or migrates the tables. Several processes may do so at once.
// If waiting for the server could help, the error wraps eventstore.ErrUnavailable.
func Open(ctx context.Context, url string) (*Store, error) {
	pool, err := settings.OpenPool(ctx, url, migrations, eventstore.ErrUnavailable)
	if err != nil {
		return nil, err
	}
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &Store{pool: pool, stop: stop}
	s.Reader = s.read
	s.Writer = groupcommit.Start(s.commit)
	s.listening.Go(func() { s.listen(background, pool.Config().ConnConfig) })
	return s, nil
}

// Changed implements eventstore.Reader.
func (s *Store) Changed() <-chan struct{} { return s.changed.Next() }

// Close implements eventstore.Store.
func (s *Store) Close() error {
	s.stop()
	s.Writer.Close()
	s.listening.Wait()
	s.pool.Close()
	return nil
}

package sqldb

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// lowestVersion is the first in which a user who is not a superuser may create the extension pg_trgm.
const lowestVersion = 13

// commonSettings hold whatever the server's defaults are. At a stricter level of isolation, the loser of a race for a
// row would get an error in place of an answer.
const commonSettings = `
	SET default_transaction_isolation = 'read committed';
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';`

// sessions prepares the connections of one pool.
type sessions struct {
	settings    string
	neverCancel bool
	// starting makes new connections take turns, so that only one at a time checks the server.
	starting sync.Mutex
	open     atomic.Int32
}

// start checks the server if the pool has no other connection, as after an outage, and then applies the settings.
func (s *sessions) start(ctx context.Context, conn *pgx.Conn) error {
	// The pool's context has no deadline, and a pooler that has no server to spare just keeps a client waiting.
	ctx, cancel := context.WithTimeout(ctx, conn.Config().ConnectTimeout)
	defer cancel()
	s.starting.Lock()
	defer s.starting.Unlock()
	if s.open.Load() == 0 {
		if err := checkServer(ctx, conn); err != nil {
			return explainSilence(err)
		}
	}
	if _, err := conn.Exec(ctx, commonSettings+s.settings); err != nil {
		return explainSilence(err)
	}
	if s.neverCancel {
		// The driver always asks to cancel what it gives up on. The server ignores a request with the wrong key.
		clear(conn.PgConn().SecretKey())
	}
	s.open.Add(1)
	return nil
}

func (s *sessions) end(*pgx.Conn) { s.open.Add(-1) }

// explainSilence adds the likely cause to a time-out of a new connection's first statements.
func explainSilence(err error) error {
	if !pgconn.Timeout(err) {
		return err
	}
	return fmt.Errorf("%w (if there is a pooler, its pool may be full: see PgBouncer's default_pool_size)", err)
}

func checkServer(ctx context.Context, conn *pgx.Conn) error {
	if err := checkVersion(conn.PgConn().ParameterStatus("server_version")); err != nil {
		return err
	}
	backend, err := backendOf(ctx, conn.PgConn())
	if err != nil {
		return err
	}
	// A pooler makes up the process ID that it gives a new client, and PostgreSQL gives the true one.
	if backend == fmt.Sprint(conn.PgConn().PID()) {
		return nil
	}
	return checkPoolerKeepsSessions(ctx, conn, backend)
}

// checkVersion takes a version as the server words it, such as "15.4 (Debian 15.4-1)" or "18beta1".
func checkVersion(version string) error {
	var major int
	if _, err := fmt.Sscanf(version, "%d", &major); err != nil || major < lowestVersion {
		return fmt.Errorf(
			"%w: it is version %s, and Linkledger needs %d or later", ErrUnsupported, version, lowestVersion)
	}
	return nil
}

// checkPoolerKeepsSessions refuses a pooler in transaction mode, which would silently drop our settings, locks and
// notifications. A client cannot ask for the mode, so a second client holds a backend while the first looks at its own.
// In transaction mode, either the second is given the first's backend or the first is given another.
func checkPoolerKeepsSessions(ctx context.Context, conn *pgx.Conn, backend string) error {
	// On a busy pooler, other clients' traffic can hide the mode in one round.
	const rounds = 10
	second, err := pgconn.ConnectConfig(ctx, &conn.Config().Config)
	if err != nil {
		return err
	}
	defer second.Close(ctx) //nolint:errcheck // It has changed nothing.
	for range rounds {
		kept, err := keepsBackend(ctx, conn.PgConn(), second, backend)
		if err != nil {
			return fmt.Errorf("find the pooler's mode: %w", err)
		}
		if !kept {
			return fmt.Errorf("%w: it is behind a pooler in transaction mode, which does not keep a session's "+
				"settings, locks or notifications; use session mode, or connect straight to the server", ErrUnsupported)
		}
	}
	return nil
}

// keepsBackend reports whether a backend stays the first client's while the second is in a transaction.
func keepsBackend(ctx context.Context, first, second *pgconn.PgConn, backend string) (bool, error) {
	if err := second.Exec(ctx, "BEGIN").Close(); err != nil {
		return false, err
	}
	taken, err := backendOf(ctx, second)
	if err != nil || taken == backend {
		return false, err
	}
	current, err := backendOf(ctx, first)
	if err != nil {
		return false, err
	}
	return current == backend, second.Exec(ctx, "COMMIT").Close()
}

// backendOf gives the ID of the server's process that answers a connection. It prepares no statement, since a pooler
// might leave that for its next client.
func backendOf(ctx context.Context, conn *pgconn.PgConn) (string, error) {
	results, err := conn.Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[0].Rows[0][0]), nil
}

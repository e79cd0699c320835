package sqldb_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"linkledger/internal/sqldb"
	"linkledger/internal/testing/services"
)

func open(t *testing.T, url string) *sql.DB {
	t.Helper()
	db, err := sqldb.SharedPostgres().Open(url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestTheTestsUserIsNeitherSuperuserNorOwner(t *testing.T) {
	const query = `SELECT rolsuper OR rolcreatedb OR rolcreaterole OR pg_roles.oid = datdba FROM pg_roles, pg_database
		WHERE rolname = current_user AND datname = current_database()`
	var privileged bool
	err := open(t, services.Postgres(t)).QueryRowContext(t.Context(), query).Scan(&privileged)
	if err != nil || privileged {
		t.Errorf("privileged: %v, %v", privileged, err)
	}
}

func TestSettingsHoldBehindAPoolerInSessionMode(t *testing.T) {
	url := services.Postgres(t)
	services.Exec(t, url, "ALTER ROLE CURRENT_USER SET synchronous_commit = off")
	db := open(t, services.StartPgBouncer(t, url)+"?pool_max_conns=4")
	settings := map[string]string{"synchronous_commit": "on", "idle_in_transaction_session_timeout": "10s"}
	for name, want := range settings {
		var got string
		if err := db.QueryRowContext(t.Context(), "SHOW "+name).Scan(&got); err != nil || got != want {
			t.Errorf("%s is %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestAPoolerThatDoesNotKeepSessionsIsRefused(t *testing.T) {
	url := services.Postgres(t)
	for _, c := range []struct {
		settings []string
		reason   string
	}{
		{[]string{"pool_mode = transaction"}, "transaction mode"},
		{[]string{"pool_mode = transaction", "default_pool_size = 1"}, "transaction mode"},
		{[]string{"pool_mode = transaction", "server_round_robin = 1", "min_pool_size = 5"}, "transaction mode"},
		{[]string{"pool_mode = statement"}, "statement pooling mode"},
	} {
		db := open(t, services.StartPgBouncer(t, url, c.settings...))
		for range 5 {
			if err := db.PingContext(t.Context()); !sqldb.IsRefusal(err) || !strings.Contains(err.Error(), c.reason) {
				t.Fatalf("with %q: %v", c.settings, err)
			}
		}
	}
}

func TestAPoolerTellsARefusalFromAnOutage(t *testing.T) {
	server := services.StartProxy(t, services.Postgres(t))
	pooled := services.StartPgBouncer(t, server.URL, "client_login_timeout = 1")
	server.Cut()
	for range 2 { // PgBouncer words it differently once it knows that the server is down.
		if err := open(t, pooled).PingContext(t.Context()); err == nil || sqldb.IsRefusal(err) {
			t.Errorf("with the server down: %v", err)
		}
	}
	pooled = services.StartPgBouncer(t, services.Postgres(t))
	if err := open(t, strings.Replace(pooled, "@", "wrong@", 1)).PingContext(t.Context()); !sqldb.IsRefusal(err) {
		t.Errorf("with a wrong password: %v", err)
	}
}

func TestAFullPoolerIsNamed(t *testing.T) {
	pooled := services.StartPgBouncer(t, services.Postgres(t), "default_pool_size = 1")
	err := open(t, pooled).PingContext(t.Context()) // The check of its mode needs a second connection.
	if err == nil || sqldb.IsRefusal(err) || !strings.Contains(err.Error(), "default_pool_size") {
		t.Errorf("Ping = %v", err)
	}
}

// takeAll takes connections until the share has no more to give, and counts them.
func takeAll(t *testing.T, share *sql.DB) int {
	t.Helper()
	limit := share.Stats().MaxOpenConnections
	for range limit {
		take(t, share)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := share.Conn(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("past the share's limit: %v", err)
	}
	return limit
}

func take(t *testing.T, share *sql.DB) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	conn, err := share.Conn(ctx)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
}

func TestEachShareHasAConnectionWhenTheOthersAreFull(t *testing.T) {
	url := services.Postgres(t)
	for options, size := range map[string]int{"": 6, "?pool_max_conns=3": 3, "?pool_max_conns=9": 9} {
		server, err := sqldb.OpenServer(url + options)
		if err != nil {
			t.Fatal(err)
		}
		pool, err := sqldb.SharedPostgres().OpenPool(server, nil)
		if err != nil {
			t.Fatal(err)
		}
		shares, err := sqldb.Divide(pool, true)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = shares.Close() })
		requests := takeAll(t, shares.Requests)
		jobs := takeAll(t, shares.Jobs)
		take(t, shares.Quick)
		if open := int(pool.Stat().TotalConns()); requests < 1 || jobs < 1 || open != size {
			t.Errorf("with %q: %d for requests and %d for jobs, of %d", options, requests, jobs, open)
		}
	}
}

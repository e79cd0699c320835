package services

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres makes an empty database that is dropped when the test ends. Its URL is for a user of its own, with the
// rights that the manual names.
func Postgres(t testing.TB) string {
	t.Helper()
	server := setting(t, "LINKLEDGER_TEST_POSTGRES")
	name := "test_" + strings.ToLower(rand.Text())
	t.Cleanup(func() {
		Exec(t, server, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
		Exec(t, server, "DROP ROLE IF EXISTS "+name)
	})
	return createDatabase(t, server, name)
}

// createDatabase follows the manual, with one name for the user and the database, and gives the user's URL.
func createDatabase(t testing.TB, server, name string) string {
	t.Helper()
	address, err := url.Parse(server)
	check(t, err)
	address.Path = "/" + name
	password := rand.Text()
	ours := strings.NewReplacer(userName, name, "'"+userPassword+"'", "'"+password+"'")
	Exec(t, server, ours.Replace(documented(t, "CREATE ROLE")))
	Exec(t, server, ours.Replace(documented(t, "CREATE DATABASE")))
	Exec(t, address.String(), ours.Replace(documented(t, "GRANT CONNECT")+documented(t, "GRANT USAGE")))
	address.User = url.UserPassword(name, password)
	return address.String()
}

// AsSuperuser gives the URL with which a test can break or inspect a database that Postgres made.
func AsSuperuser(t testing.TB, database string) string {
	t.Helper()
	address, err := url.Parse(setting(t, "LINKLEDGER_TEST_POSTGRES"))
	check(t, err)
	limited, err := url.Parse(database)
	check(t, err)
	address.Path = limited.Path
	return address.String()
}

// Exec runs SQL on a connection of its own.
func Exec(t testing.TB, database, sql string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // It is also used in clean-ups.
	conn, err := pgx.Connect(ctx, database)
	check(t, err)
	defer conn.Close(ctx) //nolint:errcheck // The statement's own error is the one that matters.
	_, err = conn.Exec(ctx, sql)
	check(t, err)
}

// LockTable makes every use of a table wait, until the test ends or the function that it returns is called.
func LockTable(t testing.TB, database, table string) (unlock func()) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), AsSuperuser(t, database))
	check(t, err)
	unlock = func() { _ = conn.Close(context.WithoutCancel(t.Context())) }
	t.Cleanup(unlock)
	_, err = conn.Exec(t.Context(), "BEGIN; LOCK TABLE "+table)
	check(t, err)
	return unlock
}

// Connections counts those of a database's own user that meet a condition on pg_stat_activity.
func Connections(t testing.TB, database, condition string) (count int) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), AsSuperuser(t, database))
	check(t, err)
	defer conn.Close(t.Context()) //nolint:errcheck // It only reads.
	const query = `SELECT count(*) FROM pg_stat_activity
		WHERE usename = current_database() AND backend_type = 'client backend' AND `
	check(t, conn.QueryRow(t.Context(), query+condition).Scan(&count))
	return count
}

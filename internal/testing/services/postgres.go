package services

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres makes an empty database that is dropped when the test ends, and gives its URL.
func Postgres(t testing.TB) string {
	t.Helper()
	server := setting(t, "LINKLEDGER_TEST_POSTGRES")
	name := "test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address, err := url.Parse(server)
	check(t, err)
	address.Path = "/" + name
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

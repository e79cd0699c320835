package sqldb_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"linkledger/internal/sqldb"
	"linkledger/internal/testing/services"
)

func TestAServerThatWithholdsItsTimelineIsStillAskedIfItIsWritable(t *testing.T) {
	url := services.Postgres(t)
	services.Exec(t, services.AsSuperuser(t, url), "REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn() FROM PUBLIC")
	conn, err := pgconn.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context()) //nolint:errcheck // It has changed nothing.
	if timeline, err := sqldb.Timeline(t.Context(), conn); timeline != 1 || err != nil {
		t.Errorf("a writable server gave %d and %v", timeline, err)
	}
	if err := conn.Exec(t.Context(), "SET default_transaction_read_only = on").Close(); err != nil {
		t.Fatal(err)
	}
	if timeline, err := sqldb.Timeline(t.Context(), conn); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only server gave %d and %v", timeline, err)
	}
}

package sqldb

import (
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withSteps gives settings whose migrations are the statements, in order.
func withSteps(statements ...string) SQLite {
	files := fstest.MapFS{}
	for i, statement := range statements {
		name := "migrations/" + string(rune('1'+i)) + "_step.sql"
		files[name] = &fstest.MapFile{Data: []byte("-- +goose Up\n" + statement + ";")}
	}
	return SQLite{
		Pragmas:            []string{"busy_timeout(1234)", "journal_mode(WAL)"},
		MaxOpen:            1,
		MaxIdle:            1,
		Migrations:         &Migrations{Files: files, VersionTable: "own_versions"},
		LockWhileMigrating: true,
	}
}

func TestAFileOpensWithItsSettingsAndIsMigratedOnlyForwards(t *testing.T) {
	const first, second = "CREATE TABLE a (n INTEGER)", "CREATE TABLE b (n INTEGER)"
	path := filepath.Join(t.TempDir(), "store.db")
	db, err := withSteps(first).Open(t.Context(), path)
	check(t, err)
	check(t, db.Close())

	db, err = withSteps(first, second).Open(t.Context(), path)
	check(t, err)
	for query, want := range map[string]string{
		"PRAGMA busy_timeout":                      "1234",
		"PRAGMA journal_mode":                      "wal",
		"SELECT max(version_id) FROM own_versions": "2",
		"SELECT count(*) FROM b":                   "0",
	} {
		var got string
		check(t, db.QueryRowContext(t.Context(), query).Scan(&got))
		if got != want {
			t.Errorf("%s gave %s, want %s", query, got, want)
		}
	}
	if limit := db.Stats().MaxOpenConnections; limit != 1 {
		t.Errorf("the pool may have %d connections, want 1", limit)
	}
	check(t, db.Close())

	_, err = withSteps(first).Open(t.Context(), path)
	if err == nil || !strings.Contains(err.Error(), "run a newer release") {
		t.Errorf("opening a newer release's file gave %v", err)
	}
}

func TestOnlyWorkThatSucceedsIsCommitted(t *testing.T) {
	db, err := withSteps("CREATE TABLE a (n INTEGER)").Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
	check(t, err)
	defer db.Close()
	for n, outcome := range []error{nil, errors.New("failed"), nil} {
		err := InTransaction(t.Context(), db, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(t.Context(), "INSERT INTO a VALUES (?)", n)
			check(t, err)
			return outcome
		})
		if !errors.Is(err, outcome) {
			t.Errorf("transaction %d gave %v, want %v", n, err, outcome)
		}
	}
	rows, err := db.QueryContext(t.Context(), "SELECT n FROM a ORDER BY n")
	check(t, err)
	got, err := Collect(rows, func(rows *sql.Rows, n *int) error { return rows.Scan(n) })
	if err != nil || !slices.Equal(got, []int{0, 2}) {
		t.Errorf("the table holds %v, %v; want [0 2]", got, err)
	}
}

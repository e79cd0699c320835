package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"linkledger/eventstore"
	"linkledger/internal/testing/services"
)

// Each store has one name, whatever holds it.
const (
	theLog       = "the log"
	theDashboard = "the dashboard"
	theSideTable = "the side table"
	theBackup    = "the backup"
	// theStandIn is in the name of the log when that is in the stand-in for EventStoreDB.
	theStandIn = "EventStoreDB"
)

// storeOf names the store that a file or a table is part of.
func storeOf(name string) string {
	for prefix, store := range map[string]string{"events": theLog, "dashboard": theDashboard, "side": theSideTable} {
		if strings.HasPrefix(name, prefix) {
			return store
		}
	}
	return "another store"
}

// stores gives all that a running deployment keeps, and what its processes have printed.
func (d *deployment) stores() places {
	d.t.Helper()
	found := filesUnder(d.t, d.dataDir())
	for _, p := range d.processes() {
		found.add("the processes' output", p.text())
	}
	if d.stack == nil {
		return found
	}
	found.add("Redis", d.redisSnapshot())
	found.add("ClickHouse", dumpClickHouse(d.clickhouse))
	return joined(found, tablesOf(d.t, d.dashboard), logAt(d.t, d.store.url))
}

// backUp writes a backup, and gives its path and its contents.
func (d *deployment) backUp() (string, places) {
	d.t.Helper()
	file := filepath.Join(d.t.TempDir(), "backup")
	d.run("backup", file)
	found := places{}
	found.add(theBackup, decompressed(d.t, readFile(d.t, file)))
	return file, found
}

// filesUnder gives every byte of a folder, which a server may be using.
func filesUnder(t testing.TB, dir string) places {
	t.Helper()
	found := places{}
	noError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			// The disk's reserve is a great many zeros.
			found.add(storeOf(entry.Name())+", in the file "+entry.Name(), string(bytes.TrimRight(content, "\x00")))
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}))
	return found
}

// logAt gives what an event store's server holds, with nothing opened or masked.
func logAt(t testing.TB, url string) places {
	t.Helper()
	if !strings.HasPrefix(url, "esdb") {
		return tablesOf(t, url)
	}
	log := openServerLog(t, url)
	defer log.Close() //nolint:errcheck // It is only read.
	var text strings.Builder
	for after := (eventstore.Position{}); ; {
		records, err := log.ReadAll(t.Context(), after, 500)
		noError(t, err)
		if len(records) == 0 {
			found := places{}
			found.add(theLog+", in "+theStandIn, text.String())
			return found
		}
		for _, record := range records {
			fmt.Fprintf(&text, "%s %s %s %s\n", record.Stream, record.Envelope, record.Data, record.Private)
			after = record.Position
		}
	}
}

func connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	noError(t, err)
	return conn
}

// tablesOf gives every value of every table of a PostgreSQL database, with a bytea as its bytes.
func tablesOf(t testing.TB, url string) places {
	t.Helper()
	conn := connect(t, url)
	defer conn.Close(t.Context()) //nolint:errcheck // It is only read.
	const list = `SELECT schemaname, tablename FROM pg_tables
		WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`
	rows, _ := conn.Query(t.Context(), list) // Collecting the rows gives the error.
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Schema, Name string }])
	noError(t, err)
	found := places{}
	for _, table := range tables {
		rows, _ := conn.Query(t.Context(), "SELECT * FROM "+pgx.Identifier{table.Schema, table.Name}.Sanitize())
		values, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]any, error) { return row.Values() })
		noError(t, err)
		found.add(storeOf(table.Name)+", in the table "+table.Name, fmt.Sprintf("%s", values))
	}
	return found
}

// tableFilesOf gives the bytes of the files of a PostgreSQL database's tables and indexes, dead rows included.
func tableFilesOf(t testing.TB, url string) places {
	t.Helper()
	url = services.AsSuperuser(t, url)
	services.Exec(t, url, "CHECKPOINT")
	conn := connect(t, url)
	defer conn.Close(t.Context()) //nolint:errcheck // It is only read.
	rows, _ := conn.Query(t.Context(), `SELECT relname, pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class
		WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'i')`)
	found := places{}
	var name string
	var content []byte
	_, err := pgx.ForEachRow(rows, []any{&name, &content}, func() error {
		found.add(storeOf(name)+", in the file of "+name, string(content))
		return nil
	})
	noError(t, err)
	return found
}

package sqlite

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
)

func open(t *testing.T, path string) *Store {
	t.Helper()
	store, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestAPairSharesACommit(t *testing.T) {
	storetest.SharesCommits(t, open(t, filepath.Join(t.TempDir(), "events.db")))
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		path := filepath.Join(t.TempDir(), "events.db")
		return func() eventstore.Store { return open(t, path) }
	})
}

func TestCommitsReachTheDiskThroughAWriteAheadLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a #1 100%.db")
	var mode string
	var synchronous int
	row := open(t, path).db.QueryRowContext(t.Context(), "SELECT * FROM pragma_journal_mode, pragma_synchronous")
	err := row.Scan(&mode, &synchronous)
	if err != nil || mode != "wal" || synchronous != 2 {
		t.Errorf("journal_mode %q, synchronous %d, %v; want wal and 2 (FULL)", mode, synchronous, err)
	}
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestAFileFromANewerReleaseIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events.db")
	const laterMigration = "INSERT INTO event_migrations (version_id, is_applied) VALUES (999, 1)"
	_, err := open(t, path).db.ExecContext(t.Context(), laterMigration)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("Open = %v", err)
	}
}

func TestClosingLeavesOneFileThatHoldsEverything(t *testing.T) {
	dir := t.TempDir()
	store := open(t, filepath.Join(dir, "events.db"))
	_, err := store.Append(t.Context(), "link-menu", eventstore.NoStream, storetest.Records("link-menu", 0, 1)...)
	if err := errors.Join(err, store.Close()); err != nil {
		t.Fatal(err)
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) != 1 {
		t.Errorf("got %v, %v", files, err)
	}
}

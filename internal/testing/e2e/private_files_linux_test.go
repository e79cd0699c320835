package e2e

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// openFolder makes a folder that everyone can look into, as mkdir does.
func openFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.Chmod(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return dir
}

// expectPrivate checks everything in a folder, and that the files named are among it.
func expectPrivate(t *testing.T, dir string, names ...string) {
	t.Helper()
	var found []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		info, err := entry.Info()
		if os.IsNotExist(err) {
			return nil // A running server has just removed it.
		}
		if err == nil && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		found = append(found, entry.Name())
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	contains(t, strings.Join(found, " "), names...)
}

func TestEveryFileInADataFolderIsPrivate(t *testing.T) {
	t.Parallel()
	data := openFolder(t)
	d := embedded(t, "LINKLEDGER_DATA_DIR="+data)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.visit("/menu", http.StatusFound, lunch)
	expectPrivate(t, data, "events.db-wal", "events.db-shm", "side.db-journal", "dashboard.db", "audit.db", "clicks.db")

	restored := openFolder(t)
	d.run("backup", "backup.gz")
	d.run("restore", "backup.gz", "--data-dir", restored)
	d.run("projections", "rebuild", "dashboard", "--data-dir", restored)
	expectPrivate(t, restored, "events.db", "side.db", "dashboard.db")

	// Earlier releases left their databases readable. The next start mends even one that it does not use.
	d.api.kill()
	databases, err := filepath.Glob(filepath.Join(data, "*.db*"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range databases {
		if filepath.Ext(path) == ".lock" {
			continue
		}
		if err := os.Chmod(path, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	d.serve("--clicks=off")
	expectPrivate(t, data, "events.db-wal", "clicks.db-wal")
}

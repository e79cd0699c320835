// Package publicdata gives tests the public data that is not part of the project.
package publicdata

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Read returns a file of the public test data, or skips the test if the file is absent.
// It looks in LINKLEDGER_TEST_DATA if that is set, or else in ../shared/data from the module's root.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	folder := os.Getenv("LINKLEDGER_TEST_DATA")
	if folder == "" {
		folder = filepath.Join(moduleRoot(t), "..", "shared", "data")
	}
	content, err := fs.ReadFile(os.DirFS(folder), name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("%s is not here; docs/development.md says where to get it", name)
	}
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// moduleRoot climbs from the working folder, which in a test is the package's own.
func moduleRoot(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			t.Fatal("the test is not running inside the module; set LINKLEDGER_TEST_DATA")
		}
		folder = parent
	}
}

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestOnlyWriteMakesTheFolderAndNoDraftIsLeft(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "folder")
	path := filepath.Join(dir, "file")
	expect := func(err error, content string, mode fs.FileMode) {
		t.Helper()
		got, readErr := os.ReadFile(path)
		info, statErr := os.Stat(path)
		entries, listErr := os.ReadDir(dir)
		if err := errors.Join(err, readErr, statErr, listErr); err != nil {
			t.Fatal(err)
		}
		if string(got) != content || len(entries) != 1 {
			t.Errorf("the file holds %q and the folder %v; want %q alone", got, entries, content)
		}
		if runtime.GOOS != "windows" && info.Mode() != mode {
			t.Errorf("the mode is %v, want %v", info.Mode(), mode)
		}
	}
	if err := Replace(path, []byte("early"), 0o600); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Replace with no folder = %v", err)
	}
	expect(Write(path, []byte("private")), "private", 0o600)
	expect(Replace(path, []byte("public"), 0o644), "public", 0o644)
}

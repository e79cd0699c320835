// Package atomicfile writes private files that a crash never leaves half written.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// Write replaces a file, and returns once it is on disk. The file, and any folder that must be made for it,
// are open to their owner alone. Until it is whole, it has another name, which ends in ".tmp".
func Write(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, "*.tmp")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return syncDir(dir)
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder.
	}
	opened, err := os.Open(filepath.Clean(dir))
	if err != nil {
		return err
	}
	return errors.Join(opened.Sync(), opened.Close())
}

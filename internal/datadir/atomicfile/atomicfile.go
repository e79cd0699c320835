// Package atomicfile writes files that a crash never leaves half written.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// Write is Replace for a private file. The file, and any folder that must be made for it, are open to their owner
// alone.
func Write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return Replace(path, content, 0o600)
}

// Replace writes a file in a folder that exists, and returns once it is on disk. Until it is whole, it has another
// name, which begins with ".new-".
func Replace(path string, content []byte, mode fs.FileMode) error {
	dir := filepath.Dir(path)
	draft, err := os.CreateTemp(dir, ".new-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	err = errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return SyncFolder(dir)
}

// SyncFolder makes the new names in a folder outlast a crash. It does nothing on a system that cannot sync a folder.
func SyncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(filepath.Clean(dir))
	if err != nil {
		return err
	}
	err = folder.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		err = nil
	}
	return errors.Join(err, folder.Close())
}

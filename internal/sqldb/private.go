package sqldb

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
)

const (
	privateMode fs.FileMode = 0o600
	othersBits  fs.FileMode = 0o077
)

// createPrivate makes an empty database file before SQLite can, which would let everyone read it.
// SQLite gives the files that it keeps beside a database the mode of the database.
func createPrivate(path string) error {
	// Closing any descriptor of a file drops all of the process's locks on it, so one that exists is never opened here.
	//nolint:gosec // The operator's own folder.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateMode)
	if errors.Is(err, fs.ErrExist) {
		// Only a file's owner can change its mode. Failing to is no reason to leave the data unread; serve reports it.
		_ = MakePrivate(path)
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// MakePrivate takes away all access by other users to a database, and to the files that SQLite keeps beside it.
// Files that do not exist are passed over.
func MakePrivate(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Files there have no modes, and inherit their folder's access list.
	}
	var failures []error
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		info, err := os.Stat(path + suffix)
		if err == nil && info.Mode()&othersBits != 0 {
			err = os.Chmod(path+suffix, info.Mode()&^othersBits)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

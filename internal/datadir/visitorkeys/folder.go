// Package visitorkeys keeps the day's key for counting visitors in the data folder, so that it outlasts a restart.
package visitorkeys

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"linkledger/clicks"
	"linkledger/internal/datadir/atomicfile"
)

// A Folder has a file for each day's key, named by its date. It is a clicks.KeyStore for the one process that holds
// the data folder's lock.
type Folder string

// ShareKey implements clicks.KeyStore.
func (f Folder) ShareKey(_ context.Context, day time.Time, offered clicks.VisitorKey) (clicks.VisitorKey, error) {
	if err := f.destroyExpired(); err != nil {
		return clicks.VisitorKey{}, err
	}
	path := filepath.Join(string(f), day.Format(time.DateOnly))
	stored, err := os.ReadFile(filepath.Clean(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return clicks.VisitorKey{}, err
	}
	if len(stored) == len(offered) {
		return clicks.VisitorKey(stored), nil
	}
	return offered, atomicfile.Write(path, offered[:])
}

// destroyExpired also removes a draft that a crash has left.
func (f Folder) destroyExpired() error {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		day, notADate := time.Parse(time.DateOnly, entry.Name())
		if notADate != nil || time.Now().After(clicks.KeyExpiry(day)) {
			err = errors.Join(err, os.Remove(filepath.Join(string(f), entry.Name())))
		}
	}
	return err
}

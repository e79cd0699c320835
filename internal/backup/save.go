package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Save writes a backup to a file that only its owner can read. The file appears whole or not at all, and replaces only another backup.
func Save(ctx context.Context, path string, from Source, now time.Time, report Report) (Summary, error) {
	if err := checkReplaceable(path); err != nil {
		return Summary{}, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.partial")
	if err != nil {
		return Summary{}, err
	}
	summary, err := Write(ctx, file, from, now, report)
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return Summary{}, errors.Join(err, os.Remove(file.Name()))
	}
	// This makes the new name durable. Not every system can sync a folder.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
	return summary, nil
}

func checkReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		file, err := os.Open(path) //nolint:gosec // The user's own file.
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // It is only read.
		if _, err := newReader(file); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%s exists and is not a backup, so it is left alone; choose another name", path)
}

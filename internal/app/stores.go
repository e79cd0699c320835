package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"linkledger/domain"
	"linkledger/eventstore"
	sqlitelog "linkledger/eventstore/sqlite"
	"linkledger/readmodels/dashboard"
	sqlitedashboard "linkledger/readmodels/dashboard/sqlite"
)

// closers closes what a process has opened, last first.
type closers []io.Closer

func (c *closers) add(closer io.Closer) { *c = append(*c, closer) }

func (c *closers) close() error {
	var errs []error
	for _, closer := range slices.Backward(*c) {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}

// lockDataDir keeps a second serve out of the folder. The system frees the lock when the process ends, however it ends.
func lockDataDir(dir string) (io.Closer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "serve.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("the data folder %s is in use by another `linkledger serve`; stop that one, or pass another --data-dir", dir)
	}
	return lock, nil
}

func (s Settings) logFile() string { return filepath.Join(s.DataDir, "events.db") }

func openLog(ctx context.Context, s Settings) (eventstore.Store, error) {
	return sqlitelog.Open(ctx, s.logFile())
}

func openDashboard(ctx context.Context, s Settings, epoch domain.Epoch) (*dashboard.Tables, error) {
	return sqlitedashboard.Open(ctx, filepath.Join(s.DataDir, "dashboard.db"), epoch)
}

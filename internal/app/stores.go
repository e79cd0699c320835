package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/esdb"
	postgreslog "linkledger/eventstore/postgres"
	sqlitelog "linkledger/eventstore/sqlite"
	"linkledger/internal/sidetable"
	"linkledger/readmodels/dashboard"
	postgresdashboard "linkledger/readmodels/dashboard/postgres"
	sqlitedashboard "linkledger/readmodels/dashboard/sqlite"
)

// startPatience is how long a process waits for each store when it starts.
const startPatience = 30 * time.Second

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
		return nil, fmt.Errorf(
			"the data folder %s is in use by another `linkledger serve`; stop that one, or pass another --data-dir",
			dir,
		)
	}
	return lock, nil
}

// lockDataDirIfUsed takes the lock only if the settings keep a store in the folder.
func lockDataDirIfUsed(s Settings, opened *closers) error {
	if !s.usesSQLite() {
		return nil
	}
	lock, err := lockDataDir(s.DataDir)
	if err == nil {
		opened.add(lock)
	}
	return err
}

func (s Settings) logFile() string { return filepath.Join(s.DataDir, "events.db") }

// openLog connects to the event store that the settings name.
func openLog(ctx context.Context, s Settings, logger *slog.Logger) (eventstore.Store, error) {
	scheme, _, _ := strings.Cut(s.EventStore, "://")
	switch strings.TrimSuffix(scheme, "+discover") {
	case "":
		return sqlitelog.Open(ctx, s.logFile())
	case "esdb", "kurrentdb":
		return esdb.Open(ctx, s.EventStore, logger)
	case "postgres", "postgresql":
		return patiently(
			ctx,
			"--event-store",
			logger,
			func(ctx context.Context) (eventstore.Store, error) { return postgreslog.Open(ctx, s.EventStore) },
		)
	}
	return nil, errors.New("--event-store must begin with esdb:// or postgres://; leave it out for SQLite")
}

func openDashboard(
	ctx context.Context, s Settings, epoch domain.Epoch, logger *slog.Logger,
) (*dashboard.Tables, error) {
	if s.Postgres == "" {
		return sqlitedashboard.Open(ctx, filepath.Join(s.DataDir, "dashboard.db"), epoch)
	}
	return patiently(ctx, "--postgres", logger, func(ctx context.Context) (*dashboard.Tables, error) {
		return postgresdashboard.Open(ctx, s.Postgres, epoch)
	})
}

// isUnavailable reports whether a store gave no answer.
func isUnavailable(err error) bool {
	return errors.Is(err, eventstore.ErrUnavailable) || errors.Is(err, dashboard.ErrUnavailable) ||
		errors.Is(err, audit.ErrUnavailable) || errors.Is(err, sidetable.ErrUnavailable)
}

// patiently tries again while a store is not answering, since services and processes may start in any order.
func patiently[T any](
	ctx context.Context, flag string, logger *slog.Logger, try func(context.Context) (T, error),
) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	var first error
	for {
		result, err := try(ctx)
		if err == nil {
			return result, nil
		}
		if !isUnavailable(err) {
			return result, fmt.Errorf("%s: %w", flag, err)
		}
		if first == nil {
			first = err // It names the cause; the last may say only that time ran out.
			logger.WarnContext(ctx, "waiting for the server of "+flag, "for", startPatience, "error", err)
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return result, fmt.Errorf("%s: gave up waiting: %w", flag, first)
		}
	}
}

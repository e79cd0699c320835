package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"linkledger/audit"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
	"linkledger/eventstore/esdb"
	"linkledger/eventstore/sealing"
	"linkledger/internal/sidetable"
	"linkledger/readmodels/dashboard"
)

const (
	// startTimeout is how long a process waits for each store when it starts.
	startTimeout = 30 * time.Second
	// probeTimeout bounds the reads behind readiness and metrics.
	probeTimeout = 2 * time.Second
	// slowProbeTimeout bounds a command's first look at a store, and the first load of the feeds.
	slowProbeTimeout = 10 * time.Second
)

// An installation opens the stores that the settings name, and later closes them. It is not safe for concurrent use.
type installation struct {
	settings Settings
	logger   *slog.Logger
	opened   []io.Closer

	// These are set by OpenLog. sealer is nil unless there is an encryption key, and overwriter for EventStoreDB.
	keyring    *sealing.Keyring
	sealer     *sealing.Sealer
	masked     *erasure.Store
	overwriter eventstore.Overwriter
}

// wholeInstallation is for the commands that work on every store, whichever process's settings they are given.
func wholeInstallation(settings Settings, logger *slog.Logger) *installation {
	settings.Roles = Roles{Redirect: true, API: true, Worker: true}
	return &installation{settings: settings, logger: logger}
}

// closeLater takes the results of opening a store, and passes the error on. If there is none, close closes the store.
func (in *installation) closeLater(store io.Closer, err error) error {
	if err == nil {
		in.opened = append(in.opened, store)
	}
	return err
}

// close closes what was opened, last first. It joins its own errors to that of the work that used the stores.
func (in *installation) close(workErr error) error {
	errs := []error{workErr}
	for _, store := range slices.Backward(in.opened) {
		errs = append(errs, store.Close())
	}
	return errors.Join(errs...)
}

// Lock implements recovery.Installation.
func (in *installation) Lock() error {
	if !in.settings.usesSQLite() {
		return nil
	}
	return in.closeLater(in.settings.dir().Lock())
}

// flagError says which flag an error is about. It gives nil for nil.
func flagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", flag, err)
}

// isUnavailable reports whether a store gave no answer.
func isUnavailable(err error) bool {
	return errors.Is(err, eventstore.ErrUnavailable) || errors.Is(err, dashboard.ErrUnavailable) ||
		errors.Is(err, audit.ErrUnavailable) || errors.Is(err, sidetable.ErrUnavailable)
}

// waitForStore tries again while the store that a flag names is not answering, since servers and processes may start
// in any order.
func (in *installation) waitForStore(ctx context.Context, flag string, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	var first error
	for {
		err := try(ctx)
		if !isUnavailable(err) || errors.Is(err, esdb.ErrTooOld) {
			return flagError(flag, err)
		}
		if first == nil {
			first = err // It names the cause; the last may say only that time ran out.
			in.logger.WarnContext(ctx, "waiting for the server of "+flag, "for", startTimeout, "error", err)
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("%s: gave up waiting: %w", flag, first)
		}
	}
}

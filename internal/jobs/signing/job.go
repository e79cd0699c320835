package signing

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/datadir/atomicfile"
	"linkledger/internal/jobs"
)

const (
	// signInterval bounds how long an event goes without being pinned by a checkpoint.
	signInterval    = time.Minute
	recheckInterval = 24 * time.Hour
)

// A Watch is a worker's part: it signs as the log grows, keeps a checkpoint each hour, and hashes the whole log again
// each day.
type Watch struct {
	Notary   *Notary
	Prover   audit.Prover
	Log      eventstore.Reader
	Refusals Refusals
	// CheckpointDir may be empty.
	CheckpointDir string
	Logger        *slog.Logger

	pastChanged atomic.Bool
	rechecked   time.Time
	// refusal is why the last try was refused, if it was.
	refusal string
}

// PastChanged reports whether the past was found changed at the last try.
func (w *Watch) PastChanged() bool { return w.pastChanged.Load() }

// Run works until the context ends.
func (w *Watch) Run(ctx context.Context) {
	jobs.Repeat(ctx, w.Logger, "signing a checkpoint", signInterval, func(ctx context.Context) error {
		err := w.step(ctx)
		var message string
		refusal, refused := errors.AsType[*domain.Refusal](err)
		switch {
		case refused:
			message = refusal.Message
		case err != nil:
			return err
		}
		w.pastChanged.Store(errors.Is(err, audit.ErrPastChanged))
		if refused && message != w.refusal {
			w.Logger.ErrorContext(ctx, "refusing to sign", "error", err)
		}
		w.refusal = message
		return w.Refusals.report(ctx, message)
	})
}

func (w *Watch) step(ctx context.Context) error {
	// The tree has already hashed the past, so only reading the log again can show that it was changed since.
	if time.Since(w.rechecked) > recheckInterval {
		err := w.Notary.Recheck(ctx, func(size int64) (tlog.Tree, error) {
			tree, err := audit.Rehash(ctx, w.Log, size)
			if errors.As(err, new(*eventstore.RecordError)) {
				return tlog.Tree{}, nil // An event that was signed can no longer be read, so it differs.
			}
			return tree, err
		})
		if err == nil || errors.Is(err, audit.ErrPastChanged) {
			w.rechecked = time.Now()
		}
		if err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, signInterval)
	defer cancel()
	signed, err := w.Prover.Checkpoint(ctx)
	if err != nil || w.CheckpointDir == "" {
		return err
	}
	path := filepath.Join(w.CheckpointDir, time.Now().UTC().Format("2006-01-02T15")+".checkpoint")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return atomicfile.Replace(path, []byte(signed), 0o644)
}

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
	// signInterval bounds how long an event goes without being covered by a checkpoint.
	signInterval    = time.Minute
	recheckInterval = 24 * time.Hour
)

// A Job is a worker's part in signing. It signs as the log grows, saves a checkpoint each hour, and hashes the whole
// log again each day.
type Job struct {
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
func (j *Job) PastChanged() bool { return j.pastChanged.Load() }

// Run works until the context ends.
func (j *Job) Run(ctx context.Context) {
	jobs.Repeat(ctx, j.Logger, "signing a checkpoint", signInterval, j.signAndReport)
}

// signAndReport treats a refusal to sign as a state to publish, and any other error as a failure to try again.
func (j *Job) signAndReport(ctx context.Context) error {
	err := j.sign(ctx)
	var message string
	refusal, refused := errors.AsType[*domain.Refusal](err)
	switch {
	case refused:
		message = refusal.Message
	case err != nil:
		return err
	}
	j.pastChanged.Store(errors.Is(err, audit.ErrPastChanged))
	if refused && message != j.refusal {
		j.Logger.ErrorContext(ctx, "refusing to sign", "error", err)
	}
	j.refusal = message
	return j.Refusals.report(ctx, message)
}

// recheckIfDue hashes the log again. The tree has hashed the past already, so only reading the log once more can show
// that the past has changed since.
func (j *Job) recheckIfDue(ctx context.Context) error {
	if time.Since(j.rechecked) <= recheckInterval {
		return nil
	}
	err := j.Notary.Recheck(ctx, func(size int64) (tlog.Tree, error) {
		tree, err := audit.Rehash(ctx, j.Log, size)
		if errors.As(err, new(*eventstore.RecordError)) {
			return tlog.Tree{}, nil // An event that was signed can no longer be read, so it differs.
		}
		return tree, err
	})
	if err == nil || errors.Is(err, audit.ErrPastChanged) {
		j.rechecked = time.Now()
	}
	return err
}

// sign signs a checkpoint, and saves it in CheckpointDir if it is the first of this hour.
func (j *Job) sign(ctx context.Context) error {
	if err := j.recheckIfDue(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, signInterval)
	defer cancel()
	signed, err := j.Prover.Checkpoint(ctx)
	if err != nil || j.CheckpointDir == "" {
		return err
	}
	path := filepath.Join(j.CheckpointDir, time.Now().UTC().Format("2006-01-02T15")+".checkpoint")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return atomicfile.Replace(path, []byte(signed), 0o644)
}

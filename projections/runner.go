package projections

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"linkledger/eventstore"
)

// pauseFactor is how many times longer a Runner pauses than it worked.
const pauseFactor = 8

// A Runner keeps one model up to date. Several may run for the same model, with no leader: the
// bookmark lets only one of them apply each batch, so any can die and the rest carry on.
type Runner struct {
	// MaxRest, if set before Run, is the longest that it pauses after applying events. Pausing makes a busy log
	// come in a few large batches. The pause grows with the time that it worked, so a quiet log is not kept waiting.
	MaxRest time.Duration

	follower
	poll   time.Duration
	logger *slog.Logger

	// reached is the bookmark at which the last step ended.
	reached eventstore.Bookmark

	mu       sync.Mutex
	caughtUp time.Time
	failure  error
}

// NewRunner makes a Runner that looks at the log on every hint, and at least once per poll.
func NewRunner(log eventstore.Reader, model Model, poll time.Duration, logger *slog.Logger) *Runner {
	return &Runner{
		follower: follower{log: log, model: model, batchSize: batchSize, onRead: ignore, onApplied: ignore},
		poll:     poll,
		logger:   logger,
		caughtUp: time.Now(),
	}
}

// Run follows the log until the context ends. It rides out outages, and never skips an
// event: one that cannot be applied halts the model there until the cause is put right.
func (r *Runner) Run(ctx context.Context) {
	for {
		changed := r.log.Changed()
		before := r.reached
		began := time.Now()
		err := r.step(ctx, began)
		if ctx.Err() != nil {
			return
		}
		if errors.Is(err, eventstore.ErrBookmarkMoved) {
			continue
		}
		r.report(ctx, began, err)
		if err != nil {
			changed = nil // After a failure, wait for the poll, however busy the log is.
		} else if r.reached != before {
			time.Sleep(min(pauseFactor*time.Since(began), r.MaxRest))
		}
		select {
		case <-changed:
		case <-time.After(r.poll):
		case <-ctx.Done():
			return
		}
	}
}

// CatchUp applies what the log holds now. It is for after Run has returned.
func (r *Runner) CatchUp(ctx context.Context) error { return r.step(ctx, time.Now()) }

// step reads the head, applies the log through it, and only then marks the model as current at began. The head is
// read after began, so the model then holds every event that the log held at that time.
func (r *Runner) step(ctx context.Context, began time.Time) error {
	progress, err := within(ctx, readTimeout, r.model.Progress)
	if err != nil {
		return err
	}
	head, err := within(ctx, readTimeout, r.log.Head)
	if err != nil {
		return err
	}
	if head.Before(progress.Bookmark.Position) {
		return ErrRewound
	}
	r.reached, err = r.catchUp(ctx, progress.Bookmark, head)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	err = r.model.MarkCurrent(ctx, r.reached, began)
	if err == nil && progress.Halted != "" {
		err = r.model.Halt(ctx, "")
	}
	return err
}

// report notes the outcome of a step, and logs when it differs from the last.
func (r *Runner) report(ctx context.Context, began time.Time, err error) {
	r.mu.Lock()
	previous := r.failure
	r.failure = err
	if err == nil {
		r.caughtUp = began
	}
	r.mu.Unlock()
	switch {
	case halts(err):
		if !halts(previous) {
			r.logger.ErrorContext(
				ctx, "projection halted; it will apply nothing more until this is mended", "error", err,
			)
		}
		bounded, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		if err := r.model.Halt(bounded, err.Error()); err != nil {
			r.logger.WarnContext(ctx, "could not record the halt", "error", err)
		}
	case err != nil && previous == nil:
		r.logger.WarnContext(ctx, "projection is interrupted and will keep trying", "error", err)
	case err == nil && previous != nil:
		r.logger.InfoContext(ctx, "projection has caught up again")
	}
}

func halts(err error) bool {
	return errors.Is(err, ErrRewound) || errors.As(err, new(*eventstore.RecordError))
}

// Lag is the time since the model was last known to hold the whole log. When all is well it stays under the poll
// interval.
func (r *Runner) Lag() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Since(r.caughtUp)
}

// Halted reports whether the model has met something that retrying cannot put right.
func (r *Runner) Halted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return halts(r.failure)
}

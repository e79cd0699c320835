package projections

import (
	"context"
	"errors"
	"time"

	"linkledger/eventstore"
)

// A Status is how a model stands against the log.
type Status struct {
	eventstore.Progress
	Head eventstore.Position
	// Behind counts the events not yet applied, up to a limit; MoreBehind says that it was reached.
	Behind     int
	MoreBehind bool
	// Lag is the age of the oldest of them.
	Lag time.Duration
}

// StatusOf measures a model. It works whether or not any Runner is following the model.
func StatusOf(ctx context.Context, log eventstore.Reader, model Model) (Status, error) {
	var status Status
	var err error
	if status.Progress, err = within(ctx, readTimeout, model.Progress); err != nil {
		return status, err
	}
	if status.Head, err = within(ctx, readTimeout, log.Head); err != nil {
		return status, err
	}
	err = verify(ctx, log, status.Bookmark)
	if errors.Is(err, ErrRewound) {
		status.Halted = err.Error()
		return status, nil
	}
	if err != nil {
		return status, err
	}
	pending, err := readBatch(ctx, log, status.Bookmark.Position, batchSize)
	if err != nil || len(pending) == 0 {
		return status, err
	}
	status.Behind = len(pending)
	status.MoreBehind = pending[len(pending)-1].Position.Before(status.Head)
	if oldest, err := eventstore.Decode(pending[0]); err == nil {
		status.Lag = max(0, time.Since(oldest.Time))
	}
	return status, nil
}

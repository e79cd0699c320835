// Package jobs holds the jobs that a worker process runs on a timer.
package jobs

import (
	"context"
	"log/slog"
	"time"
)

// Repeat runs a job, with a pause after each run, until the context ends. It logs the first failure of a series.
func Repeat(
	ctx context.Context, logger *slog.Logger, what string, pause time.Duration, job func(context.Context) error,
) {
	failing := false
	for ctx.Err() == nil {
		err := job(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			logger.WarnContext(ctx, what+" failed, and will be tried again", "error", err)
		}
		failing = err != nil
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

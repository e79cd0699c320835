package clicks

import (
	"context"
	"log/slog"
	"time"
)

const (
	firstPause = 50 * time.Millisecond
	maxPause   = 3 * time.Second
)

// persist tries until it succeeds or the context ends, backing off, and logs an outage once.
func persist(
	ctx context.Context, logger *slog.Logger, what string, timeout time.Duration, try func(context.Context) error,
) error {
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, maxPause) {
		bounded, cancel := context.WithTimeout(ctx, timeout)
		err := try(bounded)
		cancel()
		if err == nil {
			if pause > firstPause {
				logger.InfoContext(ctx, what+" works again")
			}
			return nil
		}
		if pause == firstPause && ctx.Err() == nil {
			logger.WarnContext(ctx, what+" failed, and will be retried", "error", err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

package clicks

import (
	"context"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// keepTrying calls try, with a timeout for each call, until it succeeds or the context ends.
// It logs the start and the end of an outage, and not each failure.
func keepTrying(
	ctx context.Context, logger *slog.Logger, what string, timeout time.Duration, try func(context.Context) error,
) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	attempt := func() (struct{}, error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		return struct{}{}, try(ctx)
	}
	failed := false
	warnOnce := func(err error, _ time.Duration) {
		if !failed {
			logger.WarnContext(ctx, what+" failed, and will be retried", "error", err)
		}
		failed = true
	}
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: 50 * time.Millisecond, Multiplier: 2, MaxInterval: 3 * time.Second,
	}
	_, err := backoff.Retry(ctx, attempt,
		backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0), backoff.WithNotify(warnOnce))
	if err == nil && failed {
		logger.InfoContext(ctx, what+" works again")
	}
	return err
}

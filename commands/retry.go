package commands

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"linkledger/eventstore"
)

const (
	appendAttempts   = 3
	conflictAttempts = 100
)

func appendWait(int) time.Duration { return 50 * time.Millisecond }

// conflictWait is random, so that writers who have just collided do not collide again.
func conflictWait(attempt int) time.Duration {
	return rand.N(time.Duration(attempt) * time.Millisecond) //nolint:gosec // Jitter needs no secrecy.
}

// urgentWait is nothing at first, so that a takedown is ahead of whoever beat it. After that, its rivals are probably
// takedowns too.
func urgentWait(attempt int) time.Duration {
	const attemptsAtOnce = 10
	if attempt <= attemptsAtOnce {
		return 0
	}
	return conflictWait(attempt - attemptsAtOnce)
}

// retryConflicts runs a load, decide and append again for as long as another writer gets in between.
func retryConflicts[T any](ctx context.Context, try func() (T, error)) (T, error) {
	return retry(ctx, eventstore.ErrConflict, conflictAttempts, conflictWait, try)
}

// retry calls try again while it fails with the retryable error. When the attempts run out or the context ends, it
// gives the last error of try, which tells the caller whether anything may have been written.
// Every append passes through here, so it does without backoff.Retry, which allocates on each call.
func retry[T any](
	ctx context.Context, retryable error, attempts int, wait func(attempt int) time.Duration, try func() (T, error),
) (T, error) {
	for attempt := 1; ; attempt++ {
		result, err := try()
		if !errors.Is(err, retryable) || attempt == attempts {
			return result, err
		}
		select {
		case <-time.After(wait(attempt)):
		case <-ctx.Done():
			return result, err
		}
	}
}

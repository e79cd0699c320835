package importer

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"

	"linkledger/wire"
)

// outageTries is how often a server that is down is asked. The pauses double from 250 ms, to about half a minute
// in all.
const outageTries = 8

const noTimeLimit = 0

// A retryPolicy waits out a rate limit however long that takes, and an outage for a while. It is a backoff.BackOff.
type retryPolicy struct {
	notify   backoff.Notify
	last     error
	failures int
}

func (j Job) newRetryPolicy() *retryPolicy { return &retryPolicy{notify: j.Waiting} }

// Reset forgets the failures so far.
func (p *retryPolicy) Reset() { p.failures = 0 }

// NextBackOff gives the pause that the last error calls for.
func (p *retryPolicy) NextBackOff() time.Duration {
	if problem, ok := errors.AsType[*wire.Problem](p.last); ok && problem.Status == http.StatusTooManyRequests {
		return time.Duration(max(problem.RetryAfter, 1)) * time.Second
	}
	p.failures++
	if !isTemporary(p.last) || p.failures == outageTries {
		return backoff.Stop
	}
	return (125 * time.Millisecond) << p.failures
}

// isTemporary reports whether the same request may do better later.
func isTemporary(err error) bool {
	if problem, ok := errors.AsType[*wire.Problem](err); ok {
		return problem.Status == http.StatusTooManyRequests || problem.Status == http.StatusServiceUnavailable
	}
	return errors.Is(err, ErrUnreachable)
}

// retry calls ask until it succeeds, or the policy gives up.
func retry[T any](ctx context.Context, policy *retryPolicy, ask func(context.Context) (T, error)) (T, error) {
	attempt := func() (answer T, err error) {
		answer, policy.last = ask(ctx)
		return answer, policy.last
	}
	return backoff.Retry(ctx, attempt,
		backoff.WithBackOff(policy), backoff.WithNotify(policy.notify), backoff.WithMaxElapsedTime(noTimeLimit))
}

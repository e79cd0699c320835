package api

import (
	"context"
	"net/http"
	"time"

	"linkledger/handlers/problem"
)

const (
	// maxInFlight bounds the work under way. A request counts once, and once more for each MiB of its body.
	maxInFlight = 256
	// turnPatience lets a burst through, but not a queue form behind a store that is not answering.
	turnPatience = 250 * time.Millisecond
)

// takeTurn refuses a request that the process has no room for.
func (s *server) takeTurn(ctx context.Context, r *http.Request) (release func(), err error) {
	weight := 1 + min(max(r.ContentLength, 0), maxBulkBodyBytes)>>20
	if !s.turns.TryAcquire(weight) {
		ctx, cancel := context.WithTimeout(ctx, turnPatience)
		defer cancel()
		if s.turns.Acquire(ctx, weight) != nil {
			return nil, errOverloaded
		}
	}
	return func() { s.turns.Release(weight) }, nil
}

var errOverloaded = problem.New(http.StatusServiceUnavailable, "overloaded", "", "too many requests are under way, and nothing was changed; repeat the request")

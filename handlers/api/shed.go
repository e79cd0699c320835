package api

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"linkledger/handlers/problem"
)

// maxWait is how long a request waits for its turn. It is long enough to let a burst through, and too short for a
// queue to form behind a store that is not answering.
const maxWait = 250 * time.Millisecond

var errOverloaded = problem.New(http.StatusServiceUnavailable, "overloaded", "",
	"too many requests are under way, and nothing was changed; repeat the request")

// lanes bound the work under way. They are apart so that strangers cannot crowd out owners, nor owners a takedown.
type lanes struct {
	ordinary, public, takedowns *semaphore.Weighted
}

func newLanes() lanes {
	return lanes{
		ordinary:  semaphore.NewWeighted(256),
		public:    semaphore.NewWeighted(64),
		takedowns: semaphore.NewWeighted(64),
	}
}

// takeTurn refuses a request that the process has no room for. A bulk request takes one more place for each MiB
// of its body, and one of unknown length is taken to be as large as it may be.
func (l lanes) takeTurn(ctx context.Context, route route, r *http.Request) (release func(), err error) {
	lane, weight := l.ordinary, int64(1)
	switch {
	case route.public:
		lane = l.public
	case route.takedown:
		lane = l.takedowns
	case route.bulk && r.ContentLength < 0:
		weight += maxBulkBodyBytes >> 20
	case route.bulk:
		weight += min(r.ContentLength, maxBulkBodyBytes) >> 20
	}
	if !lane.TryAcquire(weight) {
		ctx, cancel := context.WithTimeout(ctx, maxWait)
		defer cancel()
		if lane.Acquire(ctx, weight) != nil {
			return nil, errOverloaded
		}
	}
	return func() { lane.Release(weight) }, nil
}

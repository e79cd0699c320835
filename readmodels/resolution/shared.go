package resolution

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	// sharedTimeout is short because the store can answer instead.
	sharedTimeout = 250 * time.Millisecond
	// sharedPause is how long the shared tier is left alone after it fails, so that an outage slows few visits.
	sharedPause = time.Second
	// maxOffers bounds the offers under way at once. Any more are dropped.
	maxOffers = 64
)

// A Copy is a link's state, with what is known of how current it is. Both facts travel with it between tiers.
type Copy struct {
	Link *domain.Link
	// Through is a position up to which the state holds every event.
	Through eventstore.Position
	// AsOf is a time, on this process's monotonic clock, at which the state was current.
	AsOf time.Time
	// Mark is the last event that the shared tier had applied when it gave the copy. It is zero in any other copy.
	Mark eventstore.Bookmark
}

// Shared is a tier between the processes and the store. It may lose or forget anything at any time.
type Shared interface {
	// Lookup gives a Copy with a nil Link if it has none, which says nothing of whether the link exists.
	// It gives its Mark either way.
	Lookup(ctx context.Context, code domain.Code) (Copy, error)
	// Offer keeps a copy, unless it has a newer one.
	Offer(ctx context.Context, offered Copy) error
}

// A sharedTier uses a Shared, if there is one, in such a way that its faults cost little.
type sharedTier struct {
	shared   Shared
	offers   *semaphore.Weighted
	failedAt atomic.Pointer[time.Time]
	failures atomic.Uint64
}

func (s *sharedTier) usable() bool {
	failedAt := s.failedAt.Load()
	return s.shared != nil && (failedAt == nil || time.Since(*failedAt) >= sharedPause)
}

func (s *sharedTier) noteFailure(err error) {
	if err != nil {
		s.failures.Add(1)
		s.failedAt.Store(new(time.Now()))
	}
}

func (s *sharedTier) lookup(ctx context.Context, code domain.Code) Copy {
	if !s.usable() {
		return Copy{}
	}
	ctx, cancel := context.WithTimeout(ctx, sharedTimeout)
	defer cancel()
	found, err := s.shared.Lookup(ctx, code)
	s.noteFailure(err)
	return found
}

// offer passes on what the store said, in the background. This is how the tier gets back a record that it lost.
func (s *sharedTier) offer(ctx context.Context, offered Copy) {
	if !s.usable() || !s.offers.TryAcquire(1) {
		return
	}
	go func() {
		defer s.offers.Release(1)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
		defer cancel()
		s.noteFailure(s.shared.Offer(ctx, offered))
	}()
}

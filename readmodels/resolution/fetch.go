package resolution

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A fetchResult is a link's state, and a time at which it was current. An empty link means that there was none.
type fetchResult struct {
	link   entry
	asOf   time.Time
	source Source
	// readNumber is that of the store read that found it, in order of starting. It is 0 for any other source.
	readNumber uint64
}

// fetch starts a read of the link, or joins the one under way. The read outlives the request that starts it, since
// others share it.
func (r *Resolver) fetch(ctx context.Context, code domain.Code) <-chan singleflight.Result {
	return r.flights.DoChan(string(code), func() (any, error) {
		// A read that ended just before this one began may have done the work.
		if link, age, ok := r.cache.get(code, time.Now()); ok && age <= r.budget/2 {
			return fetchResult{link: link, asOf: time.Now().Add(-age), source: FromProcess}, nil
		}
		defer r.fetching.Add(-1)
		if r.fetching.Add(1) > maxWaiting {
			return fetchResult{}, errOverloaded
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
		defer cancel()
		return r.find(ctx, code)
	})
}

// find asks the nearer tiers and then the store, and caches what it finds.
func (r *Resolver) find(ctx context.Context, code domain.Code) (fetchResult, error) {
	// If the link has just changed, the shared tier probably does not know yet, and asking it would only hold up a
	// block. So try the store first, but briefly, in case it is down.
	if r.shared.usable() && r.cache.changedLately(code) {
		briefly, cancel := context.WithTimeout(ctx, sharedTimeout)
		defer cancel()
		if found, err := r.readStore(briefly, code, eventstore.Position{}); err == nil {
			return found, nil
		}
	}
	shared := candidate{Copy: r.shared.lookup(ctx, code), source: FromShared}
	if found, current := r.takeIfFollowed(shared, r.budget/2); current {
		return found, nil
	}
	standby := candidate{Copy: r.standby.lookup(ctx, code), source: FromStandby}
	// The primary is far away and may be cut off, so only the renewal of a cached link goes to it early.
	maxAge := r.budget
	if _, _, cached := r.cache.get(code, time.Now()); cached {
		maxAge = r.budget / 2
	}
	if found, current := r.takeIfFollowed(standby, maxAge); current {
		return found, nil
	}
	found, err := r.readStore(ctx, code, shared.Mark.Position)
	if err == nil {
		return found, nil
	}
	// The store failed, so fall back on a copy that is within the budget. The follower may have learnt more about it
	// during the read.
	for _, fallback := range []candidate{standby, shared} {
		if asOf, _ := r.cache.freshnessOf(fallback.Copy); time.Since(asOf) < r.budget {
			return r.take(fallback, asOf), nil
		}
	}
	return fetchResult{}, err
}

// A candidate is a copy that a nearer tier gave. Its Link is nil if the tier had none.
type candidate struct {
	Copy
	source Source
}

// takeIfFollowed leaves a copy that is not followed, which may have missed a block, and one past maxAge, which is due
// to be renewed.
func (r *Resolver) takeIfFollowed(c candidate, maxAge time.Duration) (fetchResult, bool) {
	asOf, followed := r.cache.freshnessOf(c.Copy)
	if !followed || time.Since(asOf) >= maxAge {
		return fetchResult{}, false
	}
	return r.take(c, asOf), true
}

func (r *Resolver) take(c candidate, asOf time.Time) fetchResult {
	if r.watch != nil {
		r.watch(c.Mark)
	}
	return fetchResult{link: r.cache.put(c.Copy), asOf: asOf, source: c.source}
}

func await(ctx context.Context, flight <-chan singleflight.Result) (fetchResult, error) {
	select {
	case result := <-flight:
		found, _ := result.Val.(fetchResult)
		return found, result.Err
	case <-ctx.Done():
		return fetchResult{}, ctx.Err()
	}
}

// readStore offers what it finds to the shared tier, if that is known to have followed the log past the link's last
// event. If the log then loses that event, the tier's mark shows the rewind to every process that takes the copy.
func (r *Resolver) readStore(
	ctx context.Context, code domain.Code, sharedThrough eventstore.Position,
) (fetchResult, error) {
	if err := r.readSlots.Acquire(ctx, 1); err != nil {
		return fetchResult{}, err
	}
	defer r.readSlots.Release(1)
	// The read will hold every event that the follower has seen by now, and every event that the log has by now.
	// It may hold later ones too, but that cannot be relied on.
	through := r.cache.position()
	began := time.Now()
	number := r.reads.Add(1)
	loaded, err := eventstore.Replay[domain.Link](ctx, r.log, eventstore.LinkStream(code))
	if err != nil {
		return fetchResult{}, err
	}
	link := loaded.State
	if !link.Exists() {
		r.cache.putAbsence(code, through)
		return fetchResult{asOf: began, source: FromStore, readNumber: number}, nil
	}
	current := Copy{Link: &link, Through: through, AsOf: began}
	if !sharedThrough.Before(loaded.Position) {
		r.shared.offer(ctx, current)
	}
	return fetchResult{link: r.cache.put(current), asOf: began, source: FromStore, readNumber: number}, nil
}

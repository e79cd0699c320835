package resolution

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A finding is a link's state, or with an empty link its absence, and the time as of which that is true.
type finding struct {
	link   entry
	asOf   time.Time
	source Source
	// read numbers the store read that found it, in order of starting; it is 0 for any other source.
	read uint64
}

// fetch starts a read of the link, or joins the one under way. The read outlives the request that starts it, since
// others share it.
func (r *Resolver) fetch(ctx context.Context, code domain.Code) <-chan singleflight.Result {
	return r.flights.DoChan(string(code), func() (any, error) {
		// A read that ended just before this one began may have done the work.
		if link, age, ok := r.cache.get(code, time.Now()); ok && age <= r.budget/2 {
			return finding{link: link, asOf: time.Now().Add(-age), source: FromProcess}, nil
		}
		defer r.fetching.Add(-1)
		if r.fetching.Add(1) > maxWaiting {
			return finding{}, errOverloaded
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
		defer cancel()
		return r.find(ctx, code)
	})
}

// find takes the shared tier's copy if this process's follower can confirm it. Any other copy
// may have missed a block, so it is served only if the store cannot be read, and within the budget.
func (r *Resolver) find(ctx context.Context, code domain.Code) (finding, error) {
	// The shared tier learns of a change later than this process does, so asking it first would only hold up a block.
	if r.shared.usable() && r.cache.changedLately(code) {
		briefly, cancel := context.WithTimeout(ctx, sharedTimeout)
		found, err := r.readStore(briefly, code)
		if cancel(); err == nil {
			return found, nil
		}
	}
	shared := r.shared.lookup(ctx, code)
	asOf, followed := r.cache.judge(shared)
	if !followed || time.Since(asOf) > r.budget/2 {
		found, err := r.readStore(ctx, code)
		if asOf, _ = r.cache.judge(shared); err == nil || time.Since(asOf) >= r.budget {
			return found, err
		}
	}
	return finding{link: r.cache.put(shared), asOf: asOf, source: FromShared}, nil
}

func await(ctx context.Context, flight <-chan singleflight.Result) (finding, error) {
	select {
	case result := <-flight:
		found, _ := result.Val.(finding)
		return found, result.Err
	case <-ctx.Done():
		return finding{}, ctx.Err()
	}
}

func (r *Resolver) readStore(ctx context.Context, code domain.Code) (finding, error) {
	if err := r.turns.Acquire(ctx, 1); err != nil {
		return finding{}, err
	}
	defer r.turns.Release(1)
	// The read is sure to hold everything that the follower has seen by now, and nothing more is assumed.
	through, began := r.cache.position(), time.Now()
	read := r.reads.Add(1)
	link, err := eventstore.LoadLink(ctx, r.log, code)
	if err != nil {
		return finding{}, err
	}
	if !link.Exists() {
		r.cache.putAbsence(code, through)
		return finding{asOf: began, source: FromStore, read: read}, nil
	}
	current := Copy{Link: &link, Through: through, AsOf: began}
	r.shared.offer(ctx, current)
	return finding{link: r.cache.put(current), asOf: began, source: FromStore, read: read}, nil
}

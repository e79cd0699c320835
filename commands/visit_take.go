package commands

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"linkledger/domain"
	"linkledger/eventstore"
)

// These bound how fast visitors can add to the log through one process, however many of them there are.
const (
	// batchInterval is the shortest time between two appends of one link's visits.
	batchInterval = 25 * time.Millisecond
	// ownerBatchRate is how many appends a second all the links of one owner may cause, once they have used
	// ownerBatchBurst. It is as many as the owner may cause by changing links.
	ownerBatchRate  = 50
	ownerBatchBurst = 3000
	batchesAtOnce   = 16
	// batchTimeout bounds a batch's reads and appends, once it has its turn.
	batchTimeout = 2 * time.Second
)

// Take takes one of a link's limited visits, and reports whether the visitor may go through. The visit is in the log
// before this returns. It also gives the link as the log had it, whose status says why a visit was not taken.
//
// The visits that wait for one link share an append, whose expected revision keeps all processes to the limit.
func (v *Visits) Take(ctx context.Context, seen domain.LinkSeen) (domain.Link, bool, error) {
	visit, isFirst := v.queues.join(seen.Code)
	if isFirst {
		go v.serve(context.WithoutCancel(ctx), seen.Code, seen.Owner)
	}
	ctx, cancel := context.WithTimeout(ctx, visitPatience)
	defer cancel()
	select {
	case <-visit.done:
	case <-ctx.Done():
		// A visit that is already in a batch waits for it, or it would be used up for nothing.
		if v.queues.leave(visit) {
			return domain.Link{}, false, ctx.Err()
		}
		<-visit.done
	}
	return visit.link, visit.taken, visit.err
}

// serve takes batches of a link's visits for as long as any are waiting.
func (v *Visits) serve(ctx context.Context, code domain.Code, owner domain.OwnerID) {
	for {
		next := time.After(batchInterval)
		v.serveBatch(ctx, code, owner)
		<-next
		if v.queues.closeIfEmpty(code) {
			return
		}
	}
}

func (v *Visits) serveBatch(ctx context.Context, code domain.Code, owner domain.OwnerID) {
	var link domain.Link
	var taken int
	err := v.awaitTurn(ctx, owner)
	batch := v.queues.claim(code)
	if err == nil {
		link, taken, err = v.takeBatch(ctx, code, len(batch))
		v.batchSlots.Release(1)
	}
	for i, visit := range batch {
		visit.link = link
		visit.taken = i < taken
		visit.err = err
		// The link's stream may not say so yet.
		visit.link.Exhausted = link.Exhausted || (!visit.taken && link.Status(time.Now()) == domain.StatusActive)
		close(visit.done)
	}
}

// awaitTurn waits for the owner's rate, and takes one of the batchSlots.
func (v *Visits) awaitTurn(ctx context.Context, owner domain.OwnerID) error {
	ctx, cancel := context.WithTimeout(ctx, visitPatience)
	defer cancel()
	limiter, _ := v.ownerRates.ComputeIfAbsent(owner, func() (*rate.Limiter, bool) {
		return rate.NewLimiter(ownerBatchRate, ownerBatchBurst), false
	})
	if err := limiter.Wait(ctx); err != nil {
		return fmt.Errorf("%w: too many of one owner's limited links are being visited", context.DeadlineExceeded)
	}
	return v.batchSlots.Acquire(ctx, 1)
}

// takeBatch takes as many of the wanted visits as the link allows. It judges by the log and not by any cache, so a
// limit that was lowered holds at once.
func (v *Visits) takeBatch(ctx context.Context, code domain.Code, wanted int) (link domain.Link, taken int, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	op := newOperation(domain.JobVisits.Actor())
	visits, err := retryConflicts(ctx, func() (domain.VisitsTaken, error) {
		loaded, err := v.loadIssued(ctx, code)
		link = loaded
		switch {
		case err != nil || link.Status(v.service.config.Now()) != domain.StatusActive:
			return domain.VisitsTaken{}, err
		case link.MaxVisits == 0:
			return domain.VisitsTaken{Visits: wanted}, nil
		}
		return v.service.appendVisits(ctx, op, link, wanted)
	})
	if err != nil {
		return link, 0, err
	}
	if len(link.RecordExhaustion(visits)) > 0 {
		// If this fails, these visitors still go through, and the next one's batch records it.
		_, _ = v.service.changeAsJob(ctx, op, code, func(latest domain.Link, _ time.Time) []domain.Event {
			return latest.RecordExhaustion(visits)
		})
	}
	return link, visits.Visits, nil
}

// appendVisits records as many of the wanted visits as the link allows, if any.
func (s *Service) appendVisits(
	ctx context.Context, op operation, link domain.Link, wanted int,
) (domain.VisitsTaken, error) {
	stream := eventstore.VisitStream(link.Code)
	previous, last, err := eventstore.LoadLast[domain.VisitsTaken](ctx, s.store, stream)
	visits := link.TakeVisits(previous, wanted)
	if err != nil || visits.Visits == 0 {
		return visits, err
	}
	next := write{stream: stream, after: last.Revision, at: s.now(last.Time), events: []domain.Event{visits}}
	_, err = commit(ctx, s.store, op, next)
	return visits, err
}

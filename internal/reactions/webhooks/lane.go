package webhooks

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/reactions"
)

// A laneKind says how many turns a lane runs at once.
type laneKind struct {
	name   string
	places map[health]int
	// share is how many places of each health one account's webhooks may have, however many teams they are spread over.
	share int
}

// enoughForAll gives each webhook of the whole service a place.
const enoughForAll = domain.MaxServiceWebhooks

var (
	serviceLane = laneKind{
		name:   "service",
		places: map[health]int{healthy: enoughForAll, untried: enoughForAll, failing: enoughForAll, slow: enoughForAll},
		share:  enoughForAll,
	}
	ownersLane = laneKind{
		name:   "owners",
		places: map[health]int{healthy: 64, untried: 32, failing: 16, slow: 16},
		share:  4,
	}
)

// storeCalls is how many of a lane's turns may use the stores at once. Takedowns use the same connections.
const storeCalls = 2

// A lane gives turns to the webhooks of one kind that have a ticket. One worker at a time does so.
type lane struct {
	laneKind
	service  *Service
	stores   *semaphore.Weighted
	warnings *rate.Sometimes
}

func (s *Service) newLane(kind laneKind) *lane {
	return &lane{
		laneKind: kind,
		service:  s,
		stores:   semaphore.NewWeighted(storeCalls),
		warnings: &rate.Sometimes{Interval: time.Minute},
	}
}

func (l *lane) run(ctx context.Context) {
	s := l.service
	jobs.Repeat(ctx, s.Logger, "sending webhooks", s.Poll, func(ctx context.Context) error {
		due, err := l.due(ctx)
		if err != nil || len(due) == 0 {
			return err
		}
		return reactions.Exclusively(ctx, s.Side, "webhook-lane-"+l.name, s.Epoch, l.dispatch)
	})
}

// due gives the tickets that may have a turn now. While deliveries are paused there are none.
func (l *lane) due(ctx context.Context) ([]ticket, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	due, err := l.service.store.dueTickets(ctx, l.laneKind, l.service.Now())
	if err != nil || len(due) == 0 {
		return nil, err
	}
	deliveries, err := eventstore.Load[domain.Deliveries](ctx, l.service.Log, eventstore.DeliveryStream)
	if err != nil || deliveries.Paused() {
		return nil, err
	}
	return due, nil
}

// A turnEnd names the webhook whose turn has ended, with its next ticket if it has more to send at once.
type turnEnd struct {
	webhook domain.WebhookID
	next    *ticket
}

// dispatch runs turns until none is running or due.
func (l *lane) dispatch(ctx context.Context) error {
	places := newPlaces(l.laneKind)
	ended := make(chan turnEnd)
	poll := time.NewTicker(l.service.Poll)
	defer poll.Stop()
	waiting, err := l.due(ctx)
	for {
		var admitted []*runningTurn
		if ctx.Err() == nil {
			admitted, waiting = places.admit(waiting)
		}
		for _, running := range admitted {
			go func() { ended <- turnEnd{webhook: running.ticket.Webhook, next: l.giveTurn(ctx, running)} }()
		}
		if len(places.running) == 0 {
			return err
		}
		select {
		case end := <-ended:
			delete(places.running, end.webhook)
			if end.next != nil {
				waiting = append(waiting, *end.next)
			}
		case <-poll.C:
			waiting, err = l.due(ctx)
			waiting = slices.DeleteFunc(waiting, places.isRunning)
		}
	}
}

// giveTurn leaves the stored ticket alone after a failure, so the webhook is tried again at the next poll.
func (l *lane) giveTurn(ctx context.Context, running *runningTurn) *ticket {
	next, err := (&turn{lane: l, runningTurn: running}).run(ctx)
	if err != nil && ctx.Err() == nil {
		l.warnings.Do(func() {
			l.service.Logger.WarnContext(ctx, "a webhook's turn failed, and will be tried again",
				"webhook", running.ticket.Webhook, "error", err)
		})
	}
	if err != nil || next == nil || next.Wait > 0 {
		return nil
	}
	return next
}

// useStores runs work when it is this turn's go at the stores, with a time limit.
func (l *lane) useStores(ctx context.Context, work func(context.Context) error) error {
	if err := l.stores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer l.stores.Release(1)
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return work(ctx)
}

package webhooks

import (
	"context"
	"errors"
	"sync"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/reactions"
	"linkledger/internal/sidetable"
	"linkledger/projections"
)

// queueAhead is how long an admin's webhook's queue gets before its collector waits. The log holds the rest, so such a
// webhook never drops an event.
const queueAhead = 5000

var errQueueIsLong = errors.New("the webhook's queue is long enough for now")

// runServiceCollectors keeps a collector running for each webhook of the whole service.
func (s *Service) runServiceCollectors(ctx context.Context) {
	var collectors sync.WaitGroup
	defer collectors.Wait()
	running := map[domain.WebhookID]context.CancelFunc{}
	var seen eventstore.Bookmark
	jobs.Repeat(ctx, s.Logger, "reading the list of webhooks", s.Poll, func(ctx context.Context) error {
		reading, cancel := context.WithTimeout(ctx, storeTimeout)
		defer cancel()
		last, _, err := s.Log.ReadLast(reading, eventstore.WebhookStream)
		if err != nil || last.Bookmark() == seen {
			return err
		}
		hooks, err := eventstore.LoadWebhooks(reading, s.Log, domain.WholeService)
		if err != nil {
			return err
		}
		seen = last.Bookmark()
		for id, stop := range running {
			if _, inForce := hooks.Webhook(id); !inForce {
				stop()
				delete(running, id)
			}
		}
		for _, hook := range hooks.List {
			if running[hook.WebhookID] == nil {
				ctx, stop := context.WithCancel(ctx)
				running[hook.WebhookID] = stop
				logger := s.Logger.With("webhook", hook.WebhookID)
				runner := projections.NewRunner(s.Log, s.newServiceCollector(hook), s.Poll, logger)
				runner.MaxRest = s.Poll / 2
				collectors.Go(func() { runner.Run(ctx) })
			}
		}
		return nil
	})
}

// A serviceCollector is the projections.Model that fills the queue of one webhook of the whole service.
type serviceCollector struct {
	*reactions.Reactor
	service *Service
	hook    domain.Webhook
}

func (s *Service) newServiceCollector(hook domain.Webhook) *serviceCollector {
	start := func(ctx context.Context) (eventstore.Bookmark, error) { return s.startOf(ctx, hook) }
	// The reactor only keeps the cursor, since Apply is the collector's own.
	reactor := reactions.NewReactor(s.Side, "webhook-"+string(hook.WebhookID), s.Epoch, start, 0, nil)
	return &serviceCollector{Reactor: reactor, service: s, hook: hook}
}

// startOf gives the bookmark of the event that added a webhook. Deliveries begin after it.
func (s *Service) startOf(ctx context.Context, hook domain.Webhook) (eventstore.Bookmark, error) {
	records, err := eventstore.ReadPage(ctx, s.Log, eventstore.WebhookStreamOf(hook.Owner()), hook.Revision, 1)
	if err != nil {
		return eventstore.Bookmark{}, err
	}
	if len(records) == 0 {
		return eventstore.Bookmark{}, domain.ErrWebhookNotFound
	}
	return records[0].Bookmark(), nil
}

// Progress fails while the queue is long, which keeps the runner from reading the log for nothing.
func (c *serviceCollector) Progress(ctx context.Context) (eventstore.Progress, error) {
	if err := c.checkRoom(ctx); err != nil {
		return eventstore.Progress{}, err
	}
	return c.Reactor.Progress(ctx)
}

func (c *serviceCollector) checkRoom(ctx context.Context) error {
	length, _, err := c.service.store.measure(ctx, c.hook.WebhookID)
	if err == nil && length >= queueAhead {
		return errQueueIsLong
	}
	return err
}

// Apply queues the events of the webhook's topics.
func (c *serviceCollector) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	if err := c.checkRoom(ctx); err != nil {
		return err
	}
	return collect(ctx, c.Reactor, from, records, c.rowsFor)
}

func (c *serviceCollector) rowsFor(ctx context.Context, records []eventstore.Record) ([]sidetable.Row, error) {
	var events []domain.WebhookEvent
	for _, record := range records {
		if wants(c.hook, record) {
			events = append(events, eventOf(record))
		}
	}
	return c.service.enqueued(ctx, c.hook, events)
}

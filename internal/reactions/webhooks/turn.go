package webhooks

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

const (
	// A turn starts attempts for turnTime, at up to turnEvents of the queue. Each turn asks the log afresh whether the
	// webhook is in force, and who may be sent its events.
	turnTime   = 500 * time.Millisecond
	turnEvents = 100
	// holdWait is how often a webhook that is held is looked at again, if nothing wakes it.
	holdWait = 5 * time.Minute
)

// A turn sends some of one webhook's events, and then stores what came of them in one commit.
type turn struct {
	*lane
	*runningTurn
	// storedTicket is the ticket's row, as it was before the turn read anything else.
	storedTicket string

	hook    domain.Webhook
	inForce bool
	isHeld  bool
	events  []domain.WebhookEvent

	attempts []domain.Delivery
	// lost are the events that the log no longer has, after a restore or a recovery.
	lost []domain.WebhookEvent
}

// run gives the webhook's next ticket, or nil if it has nothing left to send.
func (t *turn) run(ctx context.Context) (next *ticket, err error) {
	if err := t.useStores(ctx, t.plan); err != nil {
		return nil, err
	}
	sendErr := t.send(ctx)
	// What was delivered is stored even at a shutdown, so that it is not sent again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	err = t.useStores(ctx, func(ctx context.Context) (err error) {
		if next, err = t.settle(ctx); err != nil {
			return err
		}
		next, err = t.replaceTicket(ctx, next)
		return err
	})
	return next, errors.Join(sendErr, err)
}

// plan finds what is to be sent: the events set aside whose time has come, and then the queue.
func (t *turn) plan(ctx context.Context) (err error) {
	s, id := t.service, t.ticket.Webhook
	if t.storedTicket, err = s.Side.Get(ctx, ticketKey(id)); err != nil {
		return err
	}
	hooks, err := eventstore.LoadWebhooks(ctx, s.Log, id.Owner())
	if err != nil {
		return err
	}
	t.hook, t.inForce = hooks.Webhook(id)
	if !t.inForce {
		return nil
	}
	hold, err := s.Hold(ctx, t.hook)
	t.isHeld = hold != ""
	if err != nil || t.isHeld {
		return err
	}
	progress, err := s.store.progress(ctx, id)
	if err != nil {
		return err
	}
	now := s.Now()
	for _, entry := range progress.InState(domain.EventSetAside) {
		if entry.Wait(now) == 0 {
			t.events = append(t.events, entry.Last.Event)
		}
	}
	if progress.QueueWait(now) > 0 {
		return nil
	}
	queued, err := s.store.queued(ctx, id, turnEvents)
	t.events = append(t.events, queued...)
	return err
}

// send makes attempts until one fails, or the turn's time is up.
func (t *turn) send(ctx context.Context) error {
	began := time.Now()
	for _, event := range t.events {
		var records []eventstore.Record
		err := t.useStores(ctx, func(ctx context.Context) (err error) {
			records, err = t.service.Log.ReadRange(ctx, eventstore.Stream(event.Stream), event.Revision, 1)
			return err
		})
		if err != nil {
			return err
		}
		if len(records) == 0 || eventOf(records[0]).ID != event.ID {
			t.lost = append(t.lost, event)
			continue
		}
		stall := time.AfterFunc(stallTime, func() { t.stalled.Store(true) })
		attempt := t.service.attempt(ctx, t.hook, event, func() ([]byte, error) {
			return bodyOf(records[0], event.Farewell)
		})
		stall.Stop()
		if !attempt.Delivered() && ctx.Err() != nil {
			return ctx.Err() // We gave up, so the endpoint is not to blame.
		}
		t.attempts = append(t.attempts, attempt)
		if !attempt.Delivered() || time.Since(began) > turnTime {
			break
		}
	}
	return nil
}

// settle stores the turn's attempts, and gives the ticket that the webhook needs next, if any.
func (t *turn) settle(ctx context.Context) (*ticket, error) {
	s, id := t.service, t.ticket.Webhook
	next := &ticket{Webhook: id, Sponsor: t.ticket.Sponsor, Issued: s.Now()}
	if !t.inForce {
		done, err := s.store.erase(ctx, id)
		if err != nil || done {
			return nil, err
		}
		return next, nil
	}
	progress, err := t.storeAttempts(ctx)
	if err != nil {
		return nil, err
	}
	queued, err := s.store.queued(ctx, id, 1)
	wait, hasWork := progress.Wait(len(queued) > 0, next.Issued)
	if err != nil || !hasWork {
		return nil, err
	}
	if t.isHeld {
		wait = holdWait
	}
	next.Sponsor = t.hook.Sponsor
	next.Health = healthOf(progress)
	next.Wait = wait
	return next, nil
}

func (t *turn) storeAttempts(ctx context.Context) (domain.WebhookProgress, error) {
	id := t.ticket.Webhook
	if len(t.attempts)+len(t.lost) == 0 {
		return t.service.store.progress(ctx, id)
	}
	return t.service.store.changeProgress(ctx, id, t.applyAttempts)
}

func (t *turn) applyAttempts(progress domain.WebhookProgress) (domain.WebhookProgress, []sidetable.Row) {
	var rows []sidetable.Row
	for _, event := range t.lost {
		progress = progress.Without(event.ID)
		rows = append(rows, dequeued(t.ticket.Webhook, event))
	}
	for _, attempt := range t.attempts {
		progress = progress.After(attempt)
		if attempt.Delivered() || progress.HasLeftQueue(attempt.Event.ID) {
			rows = append(rows, dequeued(t.ticket.Webhook, attempt.Event))
		}
	}
	return progress, rows
}

// replaceTicket stores the next ticket, or ends the present one if that is nil. If work was added during the turn,
// the webhook gets a ticket that is due at once instead. It gives the one that it stored.
func (t *turn) replaceTicket(ctx context.Context, next *ticket) (*ticket, error) {
	table, key := t.service.Side, ticketKey(t.ticket.Webhook)
	var row sidetable.Row
	if next != nil {
		var err error
		if row, err = rowOf(key, next); err != nil {
			return nil, err
		}
	}
	if swapped, err := table.Swap(ctx, key, t.storedTicket, row.Value); err != nil || swapped {
		return next, err
	}
	again := t.ticket
	if next != nil {
		again = *next
	}
	again.Issued = t.service.Now()
	again.Wait = 0
	again.Nonce = rand.Text()
	row, err := rowOf(key, again)
	if err != nil {
		return nil, err
	}
	return &again, table.Put(ctx, key, row.Value)
}

package webhooks

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/internal/sidetable"
)

// maxQueued bounds a webhook's queue. Only an owner's can get this long, since its collector waits for nobody.
const maxQueued = 100_000

func queuePrefix(id domain.WebhookID) string { return "webhook/queue/" + digest(id) + "/" }

// queueKey names the event as well as its place, since places begin again once a queue is empty.
func queueKey(id domain.WebhookID, event domain.WebhookEvent) string {
	return fmt.Sprintf("%s%016d%s", queuePrefix(id), event.Place, event.ID)
}

// dequeued gives the row that takes an event out of a queue.
func dequeued(id domain.WebhookID, event domain.WebhookEvent) sidetable.Row {
	return sidetable.Row{Key: queueKey(id, event)}
}

// queued gives the first events of a queue.
func (s store) queued(ctx context.Context, id domain.WebhookID, limit int) ([]domain.WebhookEvent, error) {
	rows, err := s.table.Between(ctx, queuePrefix(id), queuePrefix(id)+keyEnd, limit)
	if err != nil {
		return nil, err
	}
	events := make([]domain.WebhookEvent, len(rows))
	for i, row := range rows {
		if events[i], err = valueOf[domain.WebhookEvent](row); err != nil {
			return nil, err
		}
	}
	return events, nil
}

// measure gives a queue's length and its last place. It reads only the two ends.
func (s store) measure(ctx context.Context, id domain.WebhookID) (length, lastPlace int, err error) {
	first, err := s.queued(ctx, id, 1)
	if err != nil || len(first) == 0 {
		return 0, 0, err
	}
	row, err := s.table.LastBetween(ctx, queuePrefix(id), queuePrefix(id)+keyEnd)
	if err != nil {
		return 0, 0, err
	}
	last, err := valueOf[domain.WebhookEvent](row)
	return max(0, last.Place-first[0].Place+1), last.Place, err
}

// enqueued gives the rows that add events to a webhook's queue, and count any that find it full.
// Only that webhook's collector may commit them.
func (s *Service) enqueued(
	ctx context.Context, hook domain.Webhook, events []domain.WebhookEvent,
) ([]sidetable.Row, error) {
	if len(events) == 0 {
		return nil, nil
	}
	id := hook.WebhookID
	length, lastPlace, err := s.store.measure(ctx, id)
	if err != nil {
		return nil, err
	}
	ticketRow, err := s.woken(ctx, id, hook.Sponsor)
	if err != nil {
		return nil, err
	}
	rows := []sidetable.Row{ticketRow}
	room := min(len(events), max(0, maxQueued-length))
	for i, event := range events[:room] {
		event.Place = lastPlace + 1 + i
		row, err := rowOf(queueKey(id, event), event)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	if room == len(events) {
		return rows, nil
	}
	dropped, _, err := load[int](ctx, s.store, droppedKey(id))
	if err != nil {
		return nil, err
	}
	row, err := rowOf(droppedKey(id), dropped+len(events)-room)
	return append(rows, row), err
}

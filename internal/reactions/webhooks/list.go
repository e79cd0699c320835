package webhooks

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A list is the webhooks in force, as last read.
type list struct {
	domain.Webhooks
	asOf       eventstore.Bookmark
	deliveries domain.Deliveries
}

// due gives the webhooks to deliver to now.
func (l *list) due() []domain.Webhook {
	if l.deliveries.Paused() {
		return nil
	}
	return l.List
}

// refresh reads the whole stream only when its last record has changed.
func (l *list) refresh(ctx context.Context, log eventstore.Reader) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	deliveries, err := eventstore.Load[domain.Deliveries](ctx, log, eventstore.DeliveryStream)
	if err != nil {
		return err
	}
	l.deliveries = deliveries
	last, _, err := log.ReadLast(ctx, eventstore.WebhookStream)
	if err != nil || last.Bookmark() == l.asOf {
		return err
	}
	hooks, err := eventstore.Load[domain.Webhooks](ctx, log, eventstore.WebhookStream)
	if err != nil {
		return err
	}
	l.Webhooks = hooks
	l.asOf = last.Bookmark()
	return nil
}

package queries

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// WebhookStatus gives how many events a webhook is behind, and why its last delivery failed, if it did.
type WebhookStatus func(context.Context, domain.Webhook) (behind int, lastError string, err error)

// A Webhook is one without its secret, and with the state of its deliveries.
type Webhook struct {
	domain.Webhook
	// Behind is nil if the state cannot be read just now.
	Behind    *int
	LastError string
}

// Webhooks lists those in force. Their addresses may hold tokens, so only an admin may ask.
func (s *Service) Webhooks(ctx context.Context, caller domain.Caller, paging Paging) (Page[Webhook], error) {
	if err := caller.MayAdminister(); err != nil {
		return Page[Webhook]{}, err
	}
	hooks, err := eventstore.Load[domain.Webhooks](ctx, s.config.Log, eventstore.WebhookStream)
	if err != nil {
		return Page[Webhook]{}, err
	}
	found, err := pageOf(hooks.List, paging)
	page := Page[Webhook]{Next: found.Next}
	for _, hook := range found.Items {
		shown := Webhook{Webhook: hook}
		shown.Secret = ""
		if behind, lastError, err := s.config.WebhookStatus(ctx, hook); err == nil {
			shown.Behind, shown.LastError = &behind, lastError
		}
		page.Items = append(page.Items, shown)
	}
	return page, err
}

package commands

import (
	"context"
	"crypto/rand"
	"encoding/base64"

	"linkledger/domain"
	"linkledger/eventstore"
)

// AddWebhook starts deliveries of the events that follow, signed with a new secret.
// A repeated request gets the webhook without its secret.
func (s *Service) AddWebhook(
	ctx context.Context, caller domain.Caller, url string, topics []string, reasonText string,
) (domain.Webhook, error) {
	op, reason, err := permit(caller, domain.Caller.MayAdminister, reasonText)
	secret := make([]byte, 32)
	rand.Read(secret)
	faults := fieldErrors{err}
	added := domain.WebhookAdded{
		WebhookID: domain.WebhookID(newID(ctx, "webhook", 8)),
		Secret:    domain.WebhookSecret("whsec_" + base64.StdEncoding.EncodeToString(secret)),
		Reason:    reason,
		URL:       parse(&faults, domain.ParseWebhookURL, url),
		Topics:    parse(&faults, domain.ParseWebhookTopics, topics),
	}
	if faults.err != nil {
		return domain.Webhook{}, faults.err
	}
	add := func(domain.Webhooks) ([]domain.Event, error) { return []domain.Event{added}, nil }
	hooks, err := changeStream(ctx, s, op, eventstore.WebhookStream, add)
	if err != nil {
		return domain.Webhook{}, err
	}
	hook := hooks.List[len(hooks.List)-1]
	if hook.Secret != added.Secret {
		hook.Secret = ""
	}
	return hook, nil
}

// RemoveWebhook ends a webhook's deliveries, and gives it as it was.
func (s *Service) RemoveWebhook(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, reasonText string,
) (removed domain.Webhook, err error) {
	op, reason, err := permit(caller, domain.Caller.MayAdminister, reasonText)
	if err != nil {
		return domain.Webhook{}, err
	}
	_, err = changeStream(ctx, s, op, eventstore.WebhookStream, func(hooks domain.Webhooks) ([]domain.Event, error) {
		removed, _ = hooks.Webhook(id)
		return hooks.Remove(id, reason)
	})
	return removed, err
}

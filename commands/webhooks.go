package commands

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// AddWebhook starts deliveries of the events that follow, signed with a new secret.
// A repeated request gets the webhook without its secret.
func (s *Service) AddWebhook(ctx context.Context, caller domain.Caller, input wire.AddWebhook) (domain.Webhook, error) {
	if err := caller.MayUseWebhooks(); err != nil {
		return domain.Webhook{}, err
	}
	owner, err := caller.WebhookOwner(input.Owner)
	if err != nil {
		return domain.Webhook{}, err
	}
	op, reason, err := permit(caller, mayManageWebhooksOf(owner), input.Reason)
	if err != nil {
		return domain.Webhook{}, err
	}
	added := domain.WebhookAdded{
		WebhookID: domain.NewWebhookID(owner, newID(ctx, "webhook", 8)),
		Secret:    newWebhookSecret(),
		Sponsored: true,
		ExpiresAt: caller.WebhookExpiry(owner),
		Reason:    reason,
	}
	take := s.takeChangeTo(ctx, caller, owner)
	add := func(hooks domain.Webhooks) (events []domain.Event, err error) {
		if added.URL, err = s.config.WebhookPolicy.ParseURL(owner, input.URL); err != nil {
			return nil, err
		}
		if added.Topics, err = domain.ParseWebhookTopics(owner, input.Topics); err != nil {
			return nil, err
		}
		if owner != domain.WholeService {
			if err := s.checkHeir(ctx, "owner", owner); err != nil {
				return nil, err
			}
		}
		if events, err = hooks.Add(added); err != nil {
			return nil, err
		}
		return events, take()
	}
	hooks, err := changeStream(ctx, s, op, eventstore.WebhookStreamOf(owner), add)
	if err != nil {
		return domain.Webhook{}, err
	}
	hook, _ := hooks.Webhook(added.WebhookID)
	return withSecretIfNew(hook, added.Secret), nil
}

// RemoveWebhook ends a webhook's deliveries, and gives it as it was.
func (s *Service) RemoveWebhook(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, reasonText string,
) (domain.Webhook, error) {
	var removed domain.Webhook
	remove := func(d webhookDecision) ([]domain.Event, error) {
		removed = d.hook.WithoutSecrets()
		return []domain.Event{domain.WebhookRemoved{WebhookID: id, Reason: d.reason}}, nil
	}
	_, err := s.changeWebhook(ctx, caller, id, reasonText, remove)
	return removed, err
}

// RotateWebhookSecret gives a webhook a new secret. The old one signs beside it for a while.
// A repeated request gets the webhook without its secret.
func (s *Service) RotateWebhookSecret(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, reasonText string,
) (domain.Webhook, error) {
	secret := newWebhookSecret()
	rotate := func(d webhookDecision) ([]domain.Event, error) {
		takesOver, err := s.takesOver(ctx, caller, d.hook)
		if err != nil {
			return nil, err
		}
		rotated := domain.WebhookSecretRotated{
			WebhookID:      id,
			Secret:         secret,
			OldSecretUntil: d.now.Add(domain.SecretOverlap),
			KeepsSponsor:   !takesOver,
			Reason:         d.reason,
		}
		if takesOver {
			rotated.ExpiresAt = caller.WebhookExpiry(id.Owner())
		}
		return []domain.Event{rotated}, shownOf(ctx).CheckWebhook(d.hook)
	}
	hook, err := s.changeWebhook(ctx, caller, id, reasonText, rotate)
	return withSecretIfNew(hook, secret), err
}

// takesOver reports whether a rotation makes the caller a webhook's sponsor. One by someone else does so only while the
// webhook is held. Otherwise a routine rotation would let a URL outlast the access of whoever chose it.
func (s *Service) takesOver(ctx context.Context, caller domain.Caller, hook domain.Webhook) (bool, error) {
	if hook.Sponsor == "" || hook.Sponsor == caller.Account {
		return true, nil
	}
	hold, err := s.config.Webhooks.Hold(ctx, hook)
	return hold != "", err
}

// A webhookDecision is what a change to one webhook is decided on.
type webhookDecision struct {
	hooks  domain.Webhooks
	hook   domain.Webhook
	reason domain.Reason
	now    time.Time
}

// changeWebhook authorises, decides and counts a change to a webhook that is in force. It gives the webhook as it was
// just after the change, with its secrets.
func (s *Service) changeWebhook(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, reasonText string,
	decide func(webhookDecision) ([]domain.Event, error),
) (domain.Webhook, error) {
	op, reason, err := permit(caller, mayManageWebhooksOf(id.Owner()), reasonText)
	if err != nil {
		return domain.Webhook{}, err
	}
	take := s.takeChangeTo(ctx, caller, id.Owner())
	changed, err := runChange(ctx, s, op, streamChange[domain.Webhooks]{
		stream: eventstore.WebhookStreamOf(id.Owner()),
		decide: func(hooks domain.Webhooks, now time.Time) ([]domain.Event, error) {
			hook, found := hooks.Webhook(id)
			if !found {
				return nil, domain.ErrWebhookNotFound
			}
			events, err := decide(webhookDecision{hooks: hooks, hook: hook, reason: reason, now: now})
			if err != nil {
				return nil, err
			}
			return events, s.count(ctx, caller, events, take)
		},
	})
	hook, _ := changed.afterChange.Webhook(id)
	return hook, err
}

func mayManageWebhooksOf(owner domain.OwnerID) permission {
	return func(caller domain.Caller) error { return caller.MayManageWebhooksOf(owner) }
}

func newWebhookSecret() domain.WebhookSecret {
	key := make([]byte, 32)
	rand.Read(key)
	return domain.WebhookSecret("whsec_" + base64.StdEncoding.EncodeToString(key))
}

// withSecretIfNew shows a webhook's secret only to the sending of a request that made it.
func withSecretIfNew(hook domain.Webhook, made domain.WebhookSecret) domain.Webhook {
	shown := hook.WithoutSecrets()
	if hook.Secret == made {
		shown.Secret = made
	}
	return shown
}

package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

// WebhookDeliveries sends to webhooks, and keeps what came of it outside the log.
type WebhookDeliveries interface {
	Status(ctx context.Context, hook domain.Webhook) (domain.WebhookStatus, error)
	// Hold says why a webhook may be sent nothing now, or is empty. It needs only the log.
	Hold(ctx context.Context, hook domain.Webhook) (string, error)
	// Change replaces a webhook's progress, and has a worker look at it. It may call change more than once.
	Change(
		ctx context.Context, hook domain.Webhook, change func(domain.WebhookProgress) domain.WebhookProgress,
	) error
	// SendTest makes one attempt, outside the webhook's queue.
	SendTest(ctx context.Context, hook domain.Webhook, id domain.WebhookEventID) domain.Delivery
}

// TestWebhook posts a test event, and gives what came of it. A repeated request posts nothing.
func (s *Service) TestWebhook(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, reasonText string,
) (domain.Delivery, error) {
	eventID := domain.WebhookEventID(newUUID().String())
	test := func(d webhookDecision) ([]domain.Event, error) {
		status, err := s.config.Webhooks.Status(ctx, d.hook)
		if err != nil {
			return nil, err
		}
		if err := status.MaySend(); err != nil {
			return nil, err
		}
		return d.hooks.Test(domain.WebhookTested{WebhookID: id, EventID: eventID, Reason: d.reason}, d.now)
	}
	hook, err := s.changeWebhook(ctx, caller, id, reasonText, test)
	if err != nil {
		return domain.Delivery{}, err
	}
	if hook.LastTest == eventID {
		return s.config.Webhooks.SendTest(ctx, hook, eventID), nil
	}
	status, err := s.config.Webhooks.Status(ctx, hook)
	if first, kept := status.LatestOf(hook.LastTest); kept {
		return first, err
	}
	return domain.UnknownTest(hook.LastTest, domain.Instant(s.config.Now())), err
}

// SkipWebhookEvent stops the attempts at one event, so that the queue goes on. The event can still be replayed.
func (s *Service) SkipWebhookEvent(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, input wire.SkipEvent,
) error {
	return s.changeProgress(ctx, caller, id, input.Reason, progressChange{
		apply: func(p domain.WebhookProgress) (domain.WebhookProgress, bool, error) { return p.Skip(input.EventID) },
		event: func(reason domain.Reason) domain.Event {
			return domain.WebhookEventSkipped{WebhookID: id, EventID: input.EventID, Reason: reason}
		},
	})
}

// ReplayWebhookEvents has one event sent again at once or, with none named, all that are failing or set aside.
func (s *Service) ReplayWebhookEvents(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, input wire.ReplayEvents,
) error {
	replay := domain.Replay{Event: input.EventID, Seen: input.DeliveryID}
	return s.changeProgress(ctx, caller, id, input.Reason, progressChange{
		apply: func(p domain.WebhookProgress) (domain.WebhookProgress, bool, error) { return p.Replay(replay) },
		event: func(reason domain.Reason) domain.Event {
			return domain.WebhookReplayed{WebhookID: id, EventID: input.EventID, Reason: reason}
		},
	})
}

// A progressChange is a skip or a replay, with the event that records it.
type progressChange struct {
	apply func(domain.WebhookProgress) (after domain.WebhookProgress, changed bool, err error)
	event func(domain.Reason) domain.Event
}

// changeProgress records a change in the log, and then makes it. If that fails, a repeat of the request makes it.
func (s *Service) changeProgress(
	ctx context.Context, caller domain.Caller, id domain.WebhookID, reasonText string, change progressChange,
) error {
	record := func(d webhookDecision) ([]domain.Event, error) {
		status, err := s.config.Webhooks.Status(ctx, d.hook)
		if err != nil {
			return nil, err
		}
		_, changed, err := change.apply(status.WebhookProgress)
		if err != nil {
			return nil, err
		}
		if !changed {
			// It records nothing, but still wakes the webhook, and so is counted.
			return nil, s.config.ChangeLimits.TakeChangeTo(ctx, caller, id.Owner())
		}
		return []domain.Event{change.event(d.reason)}, nil
	}
	hook, err := s.changeWebhook(ctx, caller, id, reasonText, record)
	if err != nil || Finished(ctx) {
		return err
	}
	return s.config.Webhooks.Change(ctx, hook, func(before domain.WebhookProgress) domain.WebhookProgress {
		// A refusal now means that an attempt has overtaken the change, and then the progress stays as it is.
		after, _, _ := change.apply(before)
		return after
	})
}

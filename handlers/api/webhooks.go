package api

import (
	"context"

	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func (r request) webhook() domain.WebhookID { return domain.WebhookID(r.id()) }

func (s *server) addWebhook(ctx context.Context, r request, input wire.AddWebhook) (response, error) {
	hook, err := s.Commands.AddWebhook(ctx, r.caller, input)
	return createdResponse(showWithSecret(hook)), err
}

func (s *server) listWebhooks(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Webhooks(ctx, r.caller, r.parameter("owner"), paging)
	return listResponse(page, showListedWebhook), err
}

func (s *server) getWebhook(ctx context.Context, r request) (response, error) {
	hook, err := s.Queries.Webhook(ctx, r.caller, r.webhook())
	return okResponse(wire.NewWebhook(hook.Webhook, hook.Status)), err
}

func (s *server) listDeliveries(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.WebhookDeliveries(ctx, r.caller, r.webhook(), paging)
	return listResponse(page, wire.NewDelivery), err
}

func (s *server) removeWebhook(ctx context.Context, r request, reason string) (response, error) {
	hook, err := s.Commands.RemoveWebhook(ctx, r.caller, r.webhook(), reason)
	return okResponse(wire.NewWebhook(hook, nil)), err
}

func (s *server) rotateWebhookSecret(ctx context.Context, r request, reason string) (response, error) {
	hook, err := s.Commands.RotateWebhookSecret(ctx, r.caller, r.webhook(), reason)
	return okResponse(showWithSecret(hook)), err
}

func (s *server) testWebhook(ctx context.Context, r request, reason string) (response, error) {
	delivery, err := s.Commands.TestWebhook(ctx, r.caller, r.webhook(), reason)
	return okResponse(wire.NewDelivery(delivery)), err
}

func (s *server) skipWebhookEvent(ctx context.Context, r request, input wire.SkipEvent) (response, error) {
	if err := s.Commands.SkipWebhookEvent(ctx, r.caller, r.webhook(), input); err != nil {
		return response{}, err
	}
	return s.getWebhook(ctx, r)
}

func (s *server) replayWebhookEvents(ctx context.Context, r request, input wire.ReplayEvents) (response, error) {
	if err := s.Commands.ReplayWebhookEvents(ctx, r.caller, r.webhook(), input); err != nil {
		return response{}, err
	}
	return s.getWebhook(ctx, r)
}

func (s *server) resumeDeliveries(ctx context.Context, r request, reason string) (response, error) {
	err := s.Commands.ResumeDeliveries(ctx, r.caller, reason)
	return okResponse(wire.Deliveries{Paused: false}), err
}

// showWithSecret shows a webhook whose secret was just made, or else says how to replace that.
func showWithSecret(hook domain.Webhook) wire.Webhook {
	shown := wire.NewWebhook(hook, nil)
	shown.Secret = hook.Secret
	if hook.Secret == "" {
		shown.Notice = secretNotice(hook.WebhookID)
	}
	return shown
}

func showListedWebhook(hook queries.Webhook) wire.Webhook {
	shown := wire.NewWebhook(hook.Webhook, hook.Status)
	shown.Undelivered = nil
	return shown
}

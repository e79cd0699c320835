package api

import (
	"context"

	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) addWebhook(ctx context.Context, r request, input wire.AddWebhook) (response, error) {
	hook, err := s.Commands.AddWebhook(ctx, r.caller, input.URL, input.Topics, input.Reason)
	shown := wire.NewWebhook(hook)
	shown.Secret = hook.Secret
	if hook.Secret == "" {
		shown.Notice = secretNotice(hook.WebhookID)
	}
	return createdResponse(shown), err
}

func (s *server) listWebhooks(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Webhooks(ctx, r.caller, paging)
	return listResponse(page, showListedWebhook), err
}

func (s *server) removeWebhook(ctx context.Context, r request, reason string) (response, error) {
	hook, err := s.Commands.RemoveWebhook(ctx, r.caller, domain.WebhookID(r.id()), reason)
	return okResponse(wire.NewWebhook(hook)), err
}

func (s *server) resumeDeliveries(ctx context.Context, r request, reason string) (response, error) {
	err := s.Commands.ResumeDeliveries(ctx, r.caller, reason)
	return okResponse(wire.Deliveries{Paused: false}), err
}

func showListedWebhook(hook queries.Webhook) wire.Webhook {
	shown := wire.NewWebhook(hook.Webhook)
	shown.Behind = hook.Behind
	shown.LastError = hook.LastError
	return shown
}

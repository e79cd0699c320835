package api

import (
	"context"
	"net/http"
	"time"

	"linkledger/domain"
)

type webhookJSON struct {
	ID        domain.WebhookID      `json:"id"`
	URL       domain.WebhookURL     `json:"url"`
	Topics    []domain.WebhookTopic `json:"topics"`
	CreatedAt time.Time             `json:"createdAt"`
	// Secret is given once, when the webhook is made.
	Secret domain.WebhookSecret `json:"secret,omitempty"`
	// Notice takes its place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`
	// Behind and LastError are given in lists, if they can be read.
	Behind    *int   `json:"behind,omitempty"`
	LastError string `json:"lastError,omitempty"`
}

func showWebhook(w domain.Webhook) webhookJSON {
	return webhookJSON{ID: w.WebhookID, URL: w.URL, Topics: w.Topics, CreatedAt: w.CreatedAt}
}

func (s *server) addWebhook(ctx context.Context, r request) (response, error) {
	body := r.body(maxBodyBytes)
	url, topics, reason := orZero(body.text("url")), orZero(body.texts("topics")), r.reason(body)
	if err := body.finish(); err != nil {
		return response{}, err
	}
	hook, err := s.Commands.AddWebhook(ctx, r.caller, url, topics, reason)
	shown := showWebhook(hook)
	shown.Secret = hook.Secret
	if hook.Secret == "" {
		shown.Notice = secretNotice(hook.WebhookID)
	}
	return response{status: http.StatusCreated, body: shown}, err
}

func (s *server) listWebhooks(ctx context.Context, r request) (response, error) {
	hooks, err := s.Desk.Webhooks(ctx, r.caller)
	if err != nil {
		return response{}, err
	}
	page, err := pageOf(r, hooks.List)
	return listResponse(page, func(hook domain.Webhook) webhookJSON {
		shown := showWebhook(hook)
		if behind, lastError, err := s.WebhookStatus(ctx, hook); err == nil {
			shown.Behind, shown.LastError = &behind, lastError
		}
		return shown
	}), err
}

func (s *server) removeWebhook(ctx context.Context, r request) (response, error) {
	reason, err := r.onlyReason()
	if err != nil {
		return response{}, err
	}
	hook, err := s.Commands.RemoveWebhook(ctx, r.caller, domain.WebhookID(r.id()), reason)
	return response{status: http.StatusOK, body: showWebhook(hook)}, err
}

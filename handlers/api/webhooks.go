package api

import (
	"context"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/queries"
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
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.Webhooks(ctx, r.caller, paging)
	return listResponse(page, func(hook queries.Webhook) webhookJSON {
		shown := showWebhook(hook.Webhook)
		shown.Behind, shown.LastError = hook.Behind, hook.LastError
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

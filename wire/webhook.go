package wire

import (
	"time"

	"linkledger/domain"
)

// AddWebhook is the body of POST /webhooks.
type AddWebhook struct {
	URL    string   `json:"url"`
	Topics []string `json:"topics"`
	Reason string   `json:"reason"`
}

// A Webhook is an address that is sent events.
type Webhook struct {
	ID        domain.WebhookID      `json:"id"`
	URL       domain.WebhookURL     `json:"url"`
	Topics    []domain.WebhookTopic `json:"topics"`
	CreatedAt time.Time             `json:"createdAt"`
	// Secret is given once, when the webhook is made.
	Secret domain.WebhookSecret `json:"secret,omitempty"`
	// Notice takes the secret's place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`
	// Behind and LastError are given in lists, if they can be read.
	Behind    *int   `json:"behind,omitempty"`
	LastError string `json:"lastError,omitempty"`
}

// NewWebhook shows a webhook, without its secret.
func NewWebhook(hook domain.Webhook) Webhook {
	return Webhook{ID: hook.WebhookID, URL: hook.URL, Topics: hook.Topics, CreatedAt: hook.CreatedAt}
}

// Deliveries answers POST /webhooks/resume.
type Deliveries struct {
	Paused bool `json:"paused"`
}

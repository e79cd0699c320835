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
	// Owner is nil if it was left out. It may not be empty, since an admin would then get every link's events.
	Owner *string `json:"owner,omitempty"`
}

// For gives the request with an owner, unless that is empty.
func (a AddWebhook) For(owner string) AddWebhook {
	if owner != "" {
		a.Owner = &owner
	}
	return a
}

// SkipEvent is the body of POST /webhooks/{id}/skip.
type SkipEvent struct {
	EventID domain.WebhookEventID `json:"eventId"`
	Reason  string                `json:"reason"`
}

// ReplayEvents is the body of POST /webhooks/{id}/replay.
type ReplayEvents struct {
	EventID    domain.WebhookEventID `json:"eventId,omitempty"`
	DeliveryID domain.DeliveryID     `json:"deliveryId,omitempty"`
	Reason     string                `json:"reason"`
}

// A Webhook is an address that is sent events.
type Webhook struct {
	ID        domain.WebhookID      `json:"id"`
	URL       domain.WebhookURL     `json:"url"`
	Topics    []domain.WebhookTopic `json:"topics"`
	CreatedAt time.Time             `json:"createdAt"`
	// Owner is left out of a webhook of the whole service.
	Owner          domain.OwnerID   `json:"owner,omitempty"`
	Sponsor        domain.AccountID `json:"sponsor,omitempty"`
	ExpiresAt      time.Time        `json:"expiresAt,omitzero"`
	OldSecretUntil time.Time        `json:"oldSecretUntil,omitzero"`
	// Secret is given once, when it is made.
	Secret domain.WebhookSecret `json:"secret,omitempty"`
	// Notice takes the secret's place in the answer to a repeat.
	Notice string `json:"notice,omitempty"`

	// The rest are given in reads, if they can be read. Lists leave out Undelivered.

	Behind      *int          `json:"behind,omitempty"`
	LastError   string        `json:"lastError,omitempty"`
	SetAside    int           `json:"setAside,omitempty"`
	Dropped     int           `json:"dropped,omitempty"`
	Undelivered []Undelivered `json:"undelivered,omitempty"`
}

// NewWebhook shows a webhook, without its secret. The status may be nil.
func NewWebhook(hook domain.Webhook, status *domain.WebhookStatus) Webhook {
	shown := Webhook{
		ID: hook.WebhookID, URL: hook.URL, Topics: hook.Topics, CreatedAt: hook.CreatedAt,
		Owner: hook.Owner(), Sponsor: hook.Sponsor, ExpiresAt: hook.ExpiresAt, OldSecretUntil: hook.OverlapEnd(),
	}
	if status == nil {
		return shown
	}
	shown.Behind = &status.Behind
	shown.LastError = status.Obstacle()
	shown.SetAside = len(status.InState(domain.EventSetAside))
	shown.Dropped = status.Dropped
	for _, entry := range status.Undelivered {
		shown.Undelivered = append(shown.Undelivered, Undelivered{
			EventID: entry.Last.Event.ID, State: entry.State, Attempts: entry.Attempts, Last: NewDelivery(entry.Last),
		})
	}
	return shown
}

// An Undelivered is an event whose last attempt failed, or that is to be sent again.
type Undelivered struct {
	EventID  domain.WebhookEventID   `json:"eventId"`
	State    domain.UndeliveredState `json:"state"`
	Attempts int                     `json:"attempts"`
	Last     Delivery                `json:"last"`
}

// A Delivery is one attempt to send an event to a webhook.
type Delivery struct {
	ID           domain.DeliveryID     `json:"id"`
	EventID      domain.WebhookEventID `json:"eventId"`
	Type         string                `json:"type"`
	Code         domain.Code           `json:"code,omitempty"`
	At           time.Time             `json:"at"`
	Milliseconds int64                 `json:"milliseconds"`
	Delivered    bool                  `json:"delivered"`
	Status       int                   `json:"status,omitempty"`
	Answer       string                `json:"answer,omitempty"`
	Error        string                `json:"error,omitempty"`
}

// NewDelivery shows an attempt.
func NewDelivery(d domain.Delivery) Delivery {
	return Delivery{
		ID: d.ID, EventID: d.Event.ID, Type: d.Event.Type, Code: d.Event.Code, At: d.At,
		Milliseconds: d.Took.Milliseconds(), Delivered: d.Delivered(),
		Status: d.Status, Answer: d.Answer, Error: d.Error,
	}
}

// Deliveries answers POST /webhooks/resume.
type Deliveries struct {
	Paused bool `json:"paused"`
}

package domain

import "time"

// WebhookAdded starts deliveries of the events that follow it in the log.
type WebhookAdded struct {
	WebhookID WebhookID      `json:"webhookId"`
	Topics    []WebhookTopic `json:"topics"`
	URL       WebhookURL     `json:"-"`
	Secret    WebhookSecret  `json:"-"`
	// Sponsored makes the actor the sponsor. An owner's webhook has one even without it.
	Sponsored bool `json:"sponsored,omitempty"`
	// ExpiresAt is that of the key which added an owner's webhook.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	Reason    Reason    `json:"reason,omitempty"`
}

// WebhookRemoved ends them.
type WebhookRemoved struct {
	WebhookID WebhookID `json:"webhookId"`
	Reason    Reason    `json:"reason,omitempty"`
}

// WebhookSecretRotated gives a webhook a new secret. Unless KeepsSponsor is set, the actor becomes its sponsor.
type WebhookSecretRotated struct {
	WebhookID WebhookID     `json:"webhookId"`
	Secret    WebhookSecret `json:"-"`
	// OldSecretUntil is when the secret that it replaces stops signing.
	OldSecretUntil time.Time `json:"oldSecretUntil"`
	KeepsSponsor   bool      `json:"keepsSponsor,omitempty"`
	// ExpiresAt is that of a new sponsor's key, for an owner's webhook.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	Reason    Reason    `json:"reason,omitempty"`
}

// WebhookTested records a test send, before it is made.
type WebhookTested struct {
	WebhookID WebhookID      `json:"webhookId"`
	EventID   WebhookEventID `json:"eventId"`
	Reason    Reason         `json:"reason,omitempty"`
}

// WebhookEventSkipped records that an event is no longer to be tried.
type WebhookEventSkipped struct {
	WebhookID WebhookID      `json:"webhookId"`
	EventID   WebhookEventID `json:"eventId"`
	Reason    Reason         `json:"reason,omitempty"`
}

// WebhookReplayed records that an event is to be sent again at once. With no event, all that are being tried are.
type WebhookReplayed struct {
	WebhookID WebhookID      `json:"webhookId"`
	EventID   WebhookEventID `json:"eventId,omitempty"`
	Reason    Reason         `json:"reason,omitempty"`
}

func (WebhookAdded) Type() EventType         { return "WebhookAdded" }
func (WebhookRemoved) Type() EventType       { return "WebhookRemoved" }
func (WebhookSecretRotated) Type() EventType { return "WebhookSecretRotated" }
func (WebhookTested) Type() EventType        { return "WebhookTested" }
func (WebhookEventSkipped) Type() EventType  { return "WebhookEventSkipped" }
func (WebhookReplayed) Type() EventType      { return "WebhookReplayed" }

package domain

import (
	"net/url"
	"slices"
	"time"
)

type (
	// A WebhookID names a webhook.
	WebhookID string
	// A WebhookURL is where events are posted. It may hold a token, so it is private.
	WebhookURL string
	// A WebhookSecret signs deliveries. It is whsec_ and then the key in base64, as Standard Webhooks has it.
	WebhookSecret string
	// A WebhookTopic is a kind of event that a webhook may ask for.
	WebhookTopic string
)

// The topics. An event's topic is the first word of its type.
const (
	TopicLink   WebhookTopic = "link"
	TopicReport WebhookTopic = "report"
	TopicAppeal WebhookTopic = "appeal"
)

// WebhookAdded starts deliveries of the events that follow it in the log.
type WebhookAdded struct {
	WebhookID WebhookID      `json:"webhookId"`
	Topics    []WebhookTopic `json:"topics"`
	URL       WebhookURL     `json:"-"`
	Secret    WebhookSecret  `json:"-"`
	Reason    Reason         `json:"reason,omitempty"`
}

// WebhookRemoved ends them.
type WebhookRemoved struct {
	WebhookID WebhookID `json:"webhookId"`
	Reason    Reason    `json:"reason,omitempty"`
}

func (WebhookAdded) Type() EventType   { return "WebhookAdded" }
func (WebhookRemoved) Type() EventType { return "WebhookRemoved" }

// A Webhook is one that is in force.
type Webhook struct {
	WebhookAdded
	// Revision is that of its WebhookAdded, in the one stream of webhooks.
	Revision  Revision
	CreatedAt time.Time
}

// Webhooks is the state of that stream.
type Webhooks struct {
	StreamEnd
	List []Webhook
}

// ErrWebhookNotFound refuses an ID that names no webhook in force.
var ErrWebhookNotFound = &Refusal{Kind: NotFound, Cause: "webhook-not-found", Message: "there is no such webhook"}

// Evolve applies a recorded event.
func (w Webhooks) Evolve(fact Fact) Webhooks {
	switch e := fact.Event.(type) {
	case WebhookAdded:
		w.List = append(slices.Clip(w.List), Webhook{WebhookAdded: e, Revision: fact.Revision, CreatedAt: fact.At})
	case WebhookRemoved:
		w.List = slices.DeleteFunc(slices.Clone(w.List), func(h Webhook) bool { return h.WebhookID == e.WebhookID })
	}
	w.StreamEnd = endAfter(fact)
	return w
}

// Webhook gives a webhook that is in force.
func (w Webhooks) Webhook(id WebhookID) (Webhook, bool) {
	return find(w.List, func(h Webhook) bool { return h.WebhookID == id })
}

// Remove ends a webhook.
func (w Webhooks) Remove(id WebhookID, reason Reason) ([]Event, error) {
	if _, present := w.Webhook(id); !present {
		return nil, ErrWebhookNotFound
	}
	return []Event{WebhookRemoved{WebhookID: id, Reason: reason}}, nil
}

// ParseWebhookURL checks a webhook's address. It may be a private one: only an admin can set it.
func ParseWebhookURL(text string) (WebhookURL, error) {
	text = CleanPastedURL(text)
	address, err := url.Parse(text)
	isWebURL := err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
	if !isWebURL || len(text) > maxDestinationBytes {
		return "", InvalidValue("url", "must be an absolute http or https URL")
	}
	return WebhookURL(text), nil
}

// ParseWebhookTopics checks a list of topics. An empty one means all.
func ParseWebhookTopics(texts []string) ([]WebhookTopic, error) {
	all := []WebhookTopic{TopicAppeal, TopicLink, TopicReport}
	for _, text := range texts {
		if !slices.Contains(all, WebhookTopic(text)) {
			return nil, InvalidValue("topics", "may hold only link, report and appeal")
		}
	}
	isLeftOut := func(topic WebhookTopic) bool { return len(texts) > 0 && !slices.Contains(texts, string(topic)) }
	return slices.DeleteFunc(all, isLeftOut), nil
}

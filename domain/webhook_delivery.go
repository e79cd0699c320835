package domain

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

type (
	// A WebhookEventID is the ID of an event of the log, or of a test send. Receivers get it as webhook-id.
	WebhookEventID string
	// A DeliveryID names one attempt to send an event.
	DeliveryID string
)

// WebhookTestType is the type of what a test send posts.
const WebhookTestType = "webhook.test"

// A WebhookEvent points to an event of the log that a webhook is to be sent.
type WebhookEvent struct {
	ID WebhookEventID `json:"id"`
	// Type is as receivers get it, such as link.created.
	Type     string   `json:"type"`
	Code     Code     `json:"code,omitempty"`
	Stream   string   `json:"stream,omitempty"`
	Revision Revision `json:"revision,omitempty"`
	// Farewell means that the event took the link from the webhook's owner, who is told no more than that.
	Farewell bool `json:"farewell,omitempty"`
	// Place orders the webhook's queue.
	Place int `json:"place,omitempty"`
}

// A Delivery is one attempt to send an event.
type Delivery struct {
	ID    DeliveryID    `json:"id"`
	Event WebhookEvent  `json:"event"`
	At    time.Time     `json:"at"`
	Took  time.Duration `json:"took"`
	// Status is zero if the endpoint gave no answer.
	Status int `json:"status,omitempty"`
	// Answer is how the answer's body begins. Whoever runs the endpoint chose it.
	Answer string `json:"answer,omitempty"`
	// Error is in our own words. It is empty if the event was delivered.
	Error string `json:"error,omitempty"`
}

// MaxAnswerBytes is how much of an endpoint's answer is kept.
const MaxAnswerBytes = 256

// CleanAnswer makes one line of printable text from the start of any bytes.
func CleanAnswer(body []byte) string {
	text := strings.ToValidUTF8(string(body[:min(len(body), MaxAnswerBytes)]), "?")
	isGap := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) || isInvisible(r) }
	return strings.Join(strings.FieldsFunc(text, isGap), " ")
}

// Delivered reports whether the endpoint took the event.
func (d Delivery) Delivered() bool { return d.Error == "" }

// IsTest reports whether it was a test send.
func (d Delivery) IsTest() bool { return d.Event.Type == WebhookTestType }

// refused reports whether the fault may lie with this one event: the endpoint answered, and did not say that it is
// busy or down.
func (d Delivery) refused() bool {
	busyOrDown := []int{408, 429, 502, 503, 504}
	return !d.Delivered() && d.Status != 0 && !slices.Contains(busyOrDown, d.Status)
}

// UnknownTest stands for a test send whose outcome is not on record.
func UnknownTest(id WebhookEventID, at time.Time) Delivery {
	return Delivery{
		ID:    DeliveryID(id),
		Event: WebhookEvent{ID: id, Type: WebhookTestType},
		At:    at,
		Error: "this repeats an earlier test, whose answer has not come yet or is no longer kept",
	}
}

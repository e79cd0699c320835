package webhooks

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"linkledger/domain"
	"linkledger/eventstore"
)

type body struct {
	Type      string         `json:"type"`
	Timestamp time.Time      `json:"timestamp"`
	Data      map[string]any `json:"data"`
}

// bodyOf takes only the title from the record's private part, so no event, however new, can leak another value.
// A farewell says only which link is gone: its old owner can no longer read who took it, to whom or why.
func bodyOf(record eventstore.Record, farewell bool) ([]byte, error) {
	var envelope eventstore.Envelope
	var public map[string]json.RawMessage
	err := errors.Join(json.Unmarshal(record.Envelope, &envelope), json.Unmarshal(record.Data, &public))
	if err != nil {
		return nil, record.Fault(err)
	}
	data := map[string]any{"id": record.ID, "stream": record.Stream, "revision": record.Revision}
	if farewell {
		public = nil
	} else {
		data["actor"] = envelope.Actor
		if err := addTitle(data, record); err != nil {
			return nil, record.Fault(err)
		}
	}
	for name, value := range public {
		if _, taken := data[name]; !taken {
			data[name] = value
		}
	}
	if code, ok := record.Stream.Link(); ok {
		data["code"] = code
	}
	return json.Marshal(body{Type: nameOf(record.Type), Timestamp: envelope.Time, Data: data})
}

// addTitle leaves out a title that was erased. An empty one is news only when it replaces another.
func addTitle(data map[string]any, record eventstore.Record) error {
	isDescription := record.Type == domain.LinkDescribed{}.Type()
	if !isDescription && record.Type != (domain.LinkCreated{}).Type() {
		return nil
	}
	values, err := record.PrivateValues()
	title, isPrivate := values[eventstore.PrivateTitle]
	if isPrivate && title.Blank == nil && (title.Value != "" || isDescription) {
		data["title"] = title.Value
	}
	return err
}

func testBody(hook domain.WebhookID, id domain.WebhookEventID, now time.Time) ([]byte, error) {
	data := map[string]any{"id": id, "webhookId": hook}
	return json.Marshal(body{Type: domain.WebhookTestType, Timestamp: domain.Instant(now), Data: data})
}

func eventOf(record eventstore.Record) domain.WebhookEvent {
	event := domain.WebhookEvent{
		ID:       domain.WebhookEventID(record.ID.String()),
		Type:     nameOf(record.Type),
		Stream:   string(record.Stream),
		Revision: record.Revision,
	}
	if code, isOfLink := record.Stream.Link(); isOfLink {
		event.Code = code
	}
	return event
}

// nameOf turns LinkExpiryChanged into link.expiry_changed.
func nameOf(eventType domain.EventType) string {
	var name strings.Builder
	for i, letter := range eventType {
		if i > 0 && unicode.IsUpper(letter) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return strings.Replace(name.String(), "_", ".", 1)
}

// wants reports whether a record is of one of a webhook's topics.
func wants(hook domain.Webhook, record eventstore.Record) bool {
	topic, _, _ := strings.Cut(nameOf(record.Type), ".")
	return slices.Contains(hook.Topics, domain.WebhookTopic(topic))
}

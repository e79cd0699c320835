package webhooks

import (
	"encoding/json"
	"errors"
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

// bodyOf never reads the record's private part, so no event, however new, can leak one.
func bodyOf(record eventstore.Record) ([]byte, error) {
	var envelope eventstore.Envelope
	var public map[string]json.RawMessage
	err := errors.Join(json.Unmarshal(record.Envelope, &envelope), json.Unmarshal(record.Data, &public))
	if err != nil {
		return nil, record.Fault(err)
	}
	data := map[string]any{
		"id": record.ID, "stream": record.Stream, "revision": record.Revision, "actor": envelope.Actor,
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

func topicOf(eventType domain.EventType) domain.WebhookTopic {
	topic, _, _ := strings.Cut(nameOf(eventType), ".")
	return domain.WebhookTopic(topic)
}

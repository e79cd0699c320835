package apispec

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// EventData gives the schema of each type of event's data, by the schema's name.
func (s *Spec) EventData() map[string]*openapi3.Schema { return s.eventData }

// Payloads gives the schema of each type of webhook's data, by the schema's name.
func (s *Spec) Payloads() map[string]*openapi3.Schema { return s.payloads }

// checkEvents checks the data of every event in an answer, wherever it is.
func (s *Spec) checkEvents(body string) error {
	if !strings.Contains(body, `"actor"`) {
		return nil
	}
	var answer any
	if err := json.Unmarshal([]byte(body), &answer); err != nil {
		return err
	}
	return s.checkEventsIn(answer)
}

func (s *Spec) checkEventsIn(value any) error {
	children, _ := value.([]any)
	if object, isObject := value.(map[string]any); isObject {
		if eventType, hasType := object["type"].(string); hasType && object["data"] != nil {
			return s.CheckEventData(eventType, object["data"])
		}
		children = slices.Collect(maps.Values(object))
	}
	for _, child := range children {
		if err := s.checkEventsIn(child); err != nil {
			return err
		}
	}
	return nil
}

// CheckEventData checks decoded JSON against the schema for a type of event.
func (s *Spec) CheckEventData(eventType string, data any) error {
	return checkChoice(s.eventData, eventType+"Data", data)
}

// CheckWebhook checks a webhook's body, and gives the name of the schema that its data must fit.
func (s *Spec) CheckWebhook(body []byte) (name string, err error) {
	var message map[string]any
	if err := json.Unmarshal(body, &message); err != nil {
		return "", err
	}
	if err := s.Document.Components.Schemas["WebhookMessage"].Value.VisitJSON(message); err != nil {
		return "", err
	}
	data, _ := message["data"].(map[string]any)
	name = payloadName(fmt.Sprint(message["type"]))
	if name == "LinkTransferredPayload" && data["actor"] == nil {
		name = "LinkTransferredAwayPayload"
	}
	if err := checkChoice(s.payloads, name, data); err != nil {
		return name, err
	}
	for field := range data {
		if s.payloads[name].Properties[field].Value.Extensions["x-private"] == true {
			return name, fmt.Errorf("%s has the private field %s", name, field)
		}
	}
	return name, nil
}

// payloadName turns link.expiry_changed into LinkExpiryChangedPayload.
func payloadName(messageType string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(messageType, func(r rune) bool { return r == '.' || r == '_' }) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String() + "Payload"
}

func checkChoice(choices map[string]*openapi3.Schema, name string, data any) error {
	schema, isListed := choices[name]
	if !isListed {
		return fmt.Errorf("openapi_events.yaml has no %s in its anyOf", name)
	}
	if err := schema.VisitJSON(data); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

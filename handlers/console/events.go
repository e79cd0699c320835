package console

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"linkledger/audit"
	"linkledger/domain"
)

// An event is an entry of the log, in words.
type event struct {
	audit.Entry
	Heading, Who, Tone string
	// Code is the link that it is about, if it is about one.
	Code  domain.Code
	Facts []fact
}

// A fact is one field of an event.
type fact struct {
	Label, Value string
	// Verbatim means that it is shown as code.
	Verbatim bool
}

var headings = map[domain.EventType]string{
	"LinkCreated":       "Created",
	"LinkRetargeted":    "Destination changed",
	"LinkExpiryChanged": "Expiry changed",
	"LinkDescribed":     "Title or tags changed",
	"LinkDisabled":      "Switched off",
	"LinkEnabled":       "Switched on",
	"LinkExpired":       "Expired",
	"LinkBlocked":       "Blocked",
	"LinkUnblocked":     "Unblocked",
	"LinkDeleted":       "Deleted",
	"LinkRestored":      "Restored",
	"LinkPurged":        "Purged",
}

var tones = map[domain.EventType]string{
	"LinkBlocked":   "bad",
	"LinkPurged":    "bad",
	"LinkUnblocked": "good",
	"AppealFiled":   "warn",
}

// leadingFields come first, in this order. Any other follows, so that a new event is shown whole with no change here.
var leadingFields = []string{
	"url",
	"outcome",
	"status",
	"name",
	"title",
	"tags",
	"expiresAt",
	"statement",
	"reason",
	"note",
}

var fieldLabels = map[string]string{
	"url":       "Destination",
	"expiresAt": "Expires",
	"note":      "Private note",
	"blockId":   "Block",
	"blockIds":  "Blocks",
	"urlPrefix": "URL prefix",
}

// timeline gives a link's events newest first, without the fields that its page shows anyway.
func timeline(entries []audit.Entry, zone *time.Location) []event {
	events := make([]event, len(entries))
	for i, entry := range entries {
		for _, name := range []string{"code", "owner", "custom", "by"} {
			delete(entry.Data, name)
		}
		eventTime, _ := json.Marshal(entry.Time)
		if string(eventTime) == string(entry.Data["createdAt"]) {
			delete(entry.Data, "createdAt")
		}
		shown := describeEvent(entry, zone)
		shown.Facts = slices.DeleteFunc(shown.Facts, func(f fact) bool { return f.Label == shown.Heading })
		events[len(events)-1-i] = shown
	}
	return events
}

func describeEvent(entry audit.Entry, zone *time.Location) event {
	shown := event{
		Entry:   entry,
		Heading: cmp.Or(headings[entry.Type], words(string(entry.Type))),
		Tone:    tones[entry.Type],
		Who:     cmp.Or(string(entry.ActorName), entry.Actor.ID),
	}
	if entry.Actor.Kind == domain.ActorJob {
		shown.Who = "the " + entry.Actor.ID + " job"
	}
	if string(entry.Data["imported"]) == "true" {
		shown.Heading = "Imported"
	}
	if code, isLink := entry.Stream.Link(); isLink {
		shown.Code = code
	}
	otherFields := without(slices.Sorted(maps.Keys(entry.Data)), leadingFields)
	for _, name := range slices.Concat(leadingFields, otherFields) {
		if value, present := entry.Data[name]; present {
			shown.Facts = append(shown.Facts, fact{
				Label:    cmp.Or(fieldLabels[name], words(strings.TrimSuffix(name, "Id"))),
				Value:    cmp.Or(valueText(name, value, zone), "none"),
				Verbatim: strings.HasPrefix(name, "url") || strings.Contains(name, "Id") || name == "evidence",
			})
		}
	}
	return shown
}

func valueText(name string, value json.RawMessage, zone *time.Location) string {
	var at time.Time
	var text string
	var texts []string
	switch {
	case strings.HasSuffix(name, "At") && json.Unmarshal(value, &at) == nil && !at.IsZero():
		return clock{Zone: zone}.text(at, exactLayout)
	case json.Unmarshal(value, &text) == nil:
		return text
	case json.Unmarshal(value, &texts) == nil:
		return join(texts)
	case string(value) == "true":
		return "yes"
	}
	return string(value)
}

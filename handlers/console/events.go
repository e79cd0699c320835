package console

import (
	"cmp"
	"time"

	"linkledger/audit"
	"linkledger/domain"
)

// An event is an entry of the log, in words.
type event struct {
	audit.Entry
	// LeftOut counts the events that a timeline does not show between this one and the one before it.
	LeftOut int
	audit.Description
	Who, Tone string
	// Code is the link whose stream it is in, if it is in one.
	Code domain.Code
}

var tones = map[domain.EventType]string{
	"LinkBlocked":   "bad",
	"LinkPurged":    "bad",
	"LinkErased":    "bad",
	"LinkHeld":      "warn",
	"LinkUnblocked": "good",
	"AppealFiled":   "warn",
}

// timeline gives a link's events newest first, without the fields that its page shows anyway.
func timeline(entries []audit.Entry, zone *time.Location) []event {
	events := make([]event, len(entries))
	for i, entry := range entries {
		shown := newEvent(entry, entry.DescribeInHistory(clock{Zone: zone}.exactText))
		if i > 0 {
			shown.LeftOut = int(entry.Revision - entries[i-1].Revision - 1)
		}
		events[len(events)-1-i] = shown
	}
	return events
}

func newEvent(entry audit.Entry, description audit.Description) event {
	shown := event{
		Entry:       entry,
		Description: description,
		Tone:        tones[entry.Type],
		Who:         cmp.Or(string(entry.ActorName), entry.Actor.ID),
	}
	if entry.Actor.Kind == domain.ActorJob {
		shown.Who = "the " + entry.Actor.ID + " job"
	}
	if code, isLink := entry.Stream.Link(); isLink {
		shown.Code = code
	}
	return shown
}

// ActorFilter names the event's actor in a way that a search cannot take for another.
func (e event) ActorFilter() string {
	if e.Actor.Kind == domain.ActorJob {
		return domain.Job(e.Actor.ID).QualifiedName()
	}
	return e.Actor.ID
}

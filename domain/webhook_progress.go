package domain

import (
	"fmt"
	"slices"
	"time"
)

const (
	firstBackOff   = time.Second
	longestBackOff = 5 * time.Minute
	// maxDoublings is more than enough to reach longestBackOff, and too few to overflow.
	maxDoublings = 20
	// refusalsToSetAside is how often an event is refused before the queue goes on without it. They take about an hour.
	refusalsToSetAside = 20
	setAsideBackOff    = 6 * time.Hour
	// A webhook keeps maxSetAside events that are still tried, and the latest maxSkipped that are not.
	maxSetAside = 50
	maxSkipped  = 50
	maxRecent   = 50
)

// An UndeliveredState says what is being done about an event that was not delivered.
type UndeliveredState string

// The states.
const (
	EventFailing  UndeliveredState = "failing"   // it is first in the queue, which waits for it
	EventSetAside UndeliveredState = "set-aside" // it is tried out of its turn
	EventSkipped  UndeliveredState = "skipped"   // it is not tried, unless it is replayed
)

// An Undelivered is an event whose last attempt failed, or that is to be sent again.
type Undelivered struct {
	State    UndeliveredState `json:"state"`
	Last     Delivery         `json:"last"`
	Attempts int              `json:"attempts"`
	Refusals int              `json:"refusals,omitempty"`
	// Replayed means that someone has asked for its next attempt to be made at once.
	Replayed bool `json:"replayed,omitempty"`
}

// Wait gives how long it is until the next attempt at an event that is not skipped.
func (u Undelivered) Wait(now time.Time) time.Duration {
	if u.Replayed {
		return 0
	}
	wait := setAsideBackOff
	if u.State == EventFailing {
		wait = min(firstBackOff<<min(u.Attempts-1, maxDoublings), longestBackOff)
	}
	// The attempt may have been timed by a clock that ran ahead. Taking the distance either way keeps that from
	// stopping deliveries.
	return max(0, wait-now.Sub(u.Last.At).Abs())
}

// WebhookProgress is what has come of a webhook's attempts. It is kept outside the log.
// Its methods leave the receiver's slices untouched.
type WebhookProgress struct {
	Undelivered []Undelivered `json:"undelivered,omitempty"`
	// Recent has the latest attempts, the newest first.
	Recent []Delivery `json:"recent,omitempty"`
}

// Refusals to skip or replay an event.
var (
	ErrEventNotFailing = &Refusal{
		Kind:    Conflict,
		Cause:   "webhook-event-not-failing",
		Message: "the event is neither failing nor set aside, so nothing was skipped; it may have been delivered",
	}
	ErrEventNotRecent = &Refusal{
		Kind:    Conflict,
		Cause:   "webhook-event-unknown",
		Message: "the event is not among the webhook's undelivered events or recent deliveries, or was only a test",
	}
	ErrEventSentSince = &Refusal{
		Kind:    Conflict,
		Cause:   "webhook-event-sent-since",
		Message: "the event has been sent again since that delivery, so nothing was done; look at how that went first",
	}
	ErrTooManySetAside = &Refusal{
		Kind:    Conflict,
		Cause:   "too-many-set-aside",
		Message: fmt.Sprintf("%d events are set aside, which is the limit; deliver or skip some first", maxSetAside),
	}
)

// InState gives the undelivered events that are in one state, the oldest first.
func (p WebhookProgress) InState(state UndeliveredState) []Undelivered {
	return slices.DeleteFunc(slices.Clone(p.Undelivered), func(u Undelivered) bool { return u.State != state })
}

// Failing gives the event that the queue waits for, if there is one.
func (p WebhookProgress) Failing() (Undelivered, bool) {
	return find(p.Undelivered, func(u Undelivered) bool { return u.State == EventFailing })
}

// HasLeftQueue reports whether an event is set aside or skipped.
func (p WebhookProgress) HasLeftQueue(id WebhookEventID) bool {
	entry, found := p.undelivered(id)
	return found && entry.State != EventFailing
}

// LatestOf gives the latest attempt at an event, if it is still known.
func (p WebhookProgress) LatestOf(id WebhookEventID) (Delivery, bool) {
	if entry, found := p.undelivered(id); found {
		return entry.Last, true
	}
	return find(p.Recent, func(d Delivery) bool { return d.Event.ID == id })
}

// Wait gives how long it is until there is something to send, unless there is nothing.
func (p WebhookProgress) Wait(hasQueue bool, now time.Time) (wait time.Duration, hasWork bool) {
	var waits []time.Duration
	for _, entry := range p.InState(EventSetAside) {
		waits = append(waits, entry.Wait(now))
	}
	if hasQueue {
		waits = append(waits, p.QueueWait(now))
	}
	if len(waits) == 0 {
		return 0, false
	}
	return slices.Min(waits), true
}

// QueueWait gives how long the queue backs off.
func (p WebhookProgress) QueueWait(now time.Time) time.Duration {
	if failing, found := p.Failing(); found {
		return failing.Wait(now)
	}
	return 0
}

func (p WebhookProgress) undelivered(id WebhookEventID) (Undelivered, bool) {
	return find(p.Undelivered, func(u Undelivered) bool { return u.Last.Event.ID == id })
}

func (p WebhookProgress) hasRoomAside() bool { return len(p.InState(EventSetAside)) < maxSetAside }

// Without forgets that an event is undelivered.
func (p WebhookProgress) Without(id WebhookEventID) WebhookProgress {
	isIt := func(u Undelivered) bool { return u.Last.Event.ID == id }
	p.Undelivered = slices.DeleteFunc(slices.Clone(p.Undelivered), isIt)
	return p
}

// with replaces an event's entry, or adds it.
func (p WebhookProgress) with(entry Undelivered) WebhookProgress {
	p.Undelivered = slices.Clone(p.Undelivered)
	i := slices.IndexFunc(p.Undelivered, func(u Undelivered) bool { return u.Last.Event.ID == entry.Last.Event.ID })
	if i < 0 {
		p.Undelivered = append(p.Undelivered, entry)
	} else {
		p.Undelivered[i] = entry
	}
	return p
}

// After takes an attempt into account. An event that keeps being refused is set aside. With no room for it there,
// the queue goes on waiting for it, so nothing is lost.
func (p WebhookProgress) After(attempt Delivery) WebhookProgress {
	p.Recent = slices.Concat([]Delivery{attempt}, p.Recent[:min(len(p.Recent), maxRecent-1)])
	if attempt.IsTest() {
		return p
	}
	entry, known := p.undelivered(attempt.Event.ID)
	if !known {
		// The attempt was at the first event of the queue, so no other can still be that.
		stale, _ := p.Failing()
		p = p.Without(stale.Last.Event.ID)
		entry.State = EventFailing
	}
	if attempt.Delivered() {
		return p.Without(attempt.Event.ID)
	}
	entry.Last = attempt
	entry.Attempts++
	entry.Replayed = false
	if attempt.refused() {
		entry.Refusals++
	}
	if entry.State == EventFailing && entry.Refusals >= refusalsToSetAside && p.hasRoomAside() {
		entry.State = EventSetAside
	}
	return p.with(entry)
}

// Skip stops the attempts at one event, and reports whether that is a change. It names the event, so a second
// sending cannot skip the next one.
func (p WebhookProgress) Skip(id WebhookEventID) (after WebhookProgress, changed bool, err error) {
	entry, found := p.undelivered(id)
	switch {
	case id == "":
		return p, false, invalid("required", "eventId", "is required; the webhook's undelivered events have one each")
	case !found:
		return p, false, ErrEventNotFailing
	case entry.State == EventSkipped:
		return p, false, nil
	}
	if skipped := p.InState(EventSkipped); len(skipped) >= maxSkipped {
		p = p.Without(skipped[0].Last.Event.ID)
	}
	entry.State = EventSkipped
	entry.Replayed = false
	return p.Without(id).with(entry), true, nil
}

// A Replay asks for events to be sent at once.
type Replay struct {
	// Event is empty for all that are failing or set aside.
	Event WebhookEventID
	// Seen, if set, must still be the event's latest attempt.
	Seen DeliveryID
}

// Replay brings the next attempt forward, and reports whether that is a change. An event that was skipped or delivered
// is set aside to be sent again.
func (p WebhookProgress) Replay(replay Replay) (after WebhookProgress, changed bool, err error) {
	if replay.Event == "" && replay.Seen != "" {
		return p, false, invalid("required", "eventId", "is required with deliveryId")
	}
	if replay.Event == "" {
		after, changed = p.replayAll()
		return after, changed, nil
	}
	latest, known := p.LatestOf(replay.Event)
	entry, isUndelivered := p.undelivered(replay.Event)
	switch {
	case !known || latest.IsTest():
		return p, false, ErrEventNotRecent
	case replay.Seen != "" && replay.Seen != latest.ID:
		return p, false, ErrEventSentSince
	case entry.Replayed:
		return p, false, nil
	}
	if !isUndelivered || entry.State == EventSkipped {
		if !p.hasRoomAside() {
			return p, false, ErrTooManySetAside
		}
		entry.State = EventSetAside
		entry.Last = latest
	}
	entry.Replayed = true
	return p.with(entry), true, nil
}

func (p WebhookProgress) replayAll() (after WebhookProgress, changed bool) {
	for _, entry := range p.Undelivered {
		if entry.State != EventSkipped && !entry.Replayed {
			entry.Replayed = true
			p = p.with(entry)
			changed = true
		}
	}
	return p, changed
}

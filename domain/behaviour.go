package domain

import (
	"slices"
	"time"
)

// MaxVisitLimit is the highest limit that a link may have.
const MaxVisitLimit = 1_000_000

// A Behaviour is what a link does besides sending everyone to its URL. It is zero for a plain link.
type Behaviour struct {
	// StartsAt is when the link opens.
	StartsAt time.Time `json:"startsAt,omitzero"`
	// MaxVisits is how many visits get through. Zero means no limit.
	MaxVisits   int  `json:"maxVisits,omitempty"`
	HasPassword bool `json:"hasPassword,omitempty"`
	// FallbackURL is the destination while the link is scheduled, expired or exhausted.
	FallbackURL Destination `json:"fallbackUrl,omitempty"`
	// FallbackWithheld means that it has one, whose URL the reader may not see.
	FallbackWithheld bool `json:"-"`
	// Targets send some visitors elsewhere. The first that fits a visitor wins.
	Targets []Target `json:"targets,omitempty"`
	// ForwardQuery adds the visitor's parameters to the destination.
	ForwardQuery bool `json:"forwardQuery,omitempty"`
}

// IsPlain reports whether the link uses none of these.
func (b Behaviour) IsPlain() bool { return b.firstField() == "" }

// firstField names a field that is in use, as a request would, or is empty.
func (b Behaviour) firstField() string {
	switch {
	case !b.StartsAt.IsZero():
		return "startsAt"
	case b.MaxVisits != 0:
		return "maxVisits"
	case b.HasPassword:
		return "password"
	case b.FallbackURL != "":
		return "fallbackUrl"
	case len(b.Targets) > 0:
		return "targets"
	case b.ForwardQuery:
		return "forwardQuery"
	}
	return ""
}

// ParseVisitLimit checks a limit. Nil means none. Zero is refused, since its sender may mean that nobody gets through.
func ParseVisitLimit(limit *int) (int, error) {
	switch {
	case limit == nil:
		return 0, nil
	case *limit < 1 || *limit > MaxVisitLimit:
		return 0, invalid("invalid-value", "maxVisits", "must be from 1 to %d, or null for no limit", MaxVisitLimit)
	}
	return *limit, nil
}

// checkPeriod refuses a link that would expire before it opened. The refusal names the given field.
func checkPeriod(field string, startsAt, expiresAt time.Time) error {
	switch {
	case startsAt.IsZero() || expiresAt.IsZero() || startsAt.Before(expiresAt):
		return nil
	case field == "expiresAt":
		return InvalidValue(field, "must be after the start, which is "+startsAt.Format(time.RFC3339))
	}
	return InvalidValue(field, "must be before the expiry, which is "+expiresAt.Format(time.RFC3339))
}

// changesTo gives the events that turn this behaviour into another, but for the password, whose hash is no part of it.
func (b Behaviour) changesTo(wanted Behaviour, reason Reason) []Event {
	var events []Event
	if !b.StartsAt.Equal(wanted.StartsAt) {
		changed := LinkStartChanged{Reason: reason}
		if !wanted.StartsAt.IsZero() {
			changed.StartsAt = &wanted.StartsAt
		}
		events = append(events, changed)
	}
	if b.MaxVisits != wanted.MaxVisits {
		changed := LinkVisitLimitChanged{Reason: reason}
		if wanted.MaxVisits != 0 {
			changed.MaxVisits = &wanted.MaxVisits
		}
		events = append(events, changed)
	}
	if b.FallbackURL != wanted.FallbackURL {
		changed := LinkFallbackChanged{Removed: wanted.FallbackURL == "", URL: wanted.FallbackURL, Reason: reason}
		events = append(events, changed)
	}
	if !slices.Equal(b.Targets, wanted.Targets) {
		events = append(events, targetsChanged(wanted.Targets, reason))
	}
	if b.ForwardQuery != wanted.ForwardQuery {
		events = append(events, LinkForwardingChanged{ForwardQuery: wanted.ForwardQuery, Reason: reason})
	}
	return events
}

// evolveBehaviour applies what an event says about the link's Behaviour.
func (l Link) evolveBehaviour(fact Fact) Link {
	switch e := fact.Event.(type) {
	case LinkStartChanged:
		l.StartsAt = time.Time{}
		setIfGiven(&l.StartsAt, e.StartsAt)
	case LinkVisitLimitChanged:
		l.MaxVisits = 0
		setIfGiven(&l.MaxVisits, e.MaxVisits)
		l.Exhausted = false
	case LinkExhausted:
		l.Exhausted = true
	case LinkPasswordChanged:
		l.HasPassword = e.HasPassword
		l.Password = e.Hash
		l.PasswordChangedAt = fact.At
	case LinkFallbackChanged:
		l.FallbackURL = e.URL
		l.FallbackWithheld = !e.Removed && e.URL == ""
		l.DestinationRevision = fact.Revision
	case LinkTargetsChanged:
		l.Targets = e.Targets()
		l.DestinationRevision = fact.Revision
	case LinkForwardingChanged:
		l.ForwardQuery = e.ForwardQuery
	}
	return l
}

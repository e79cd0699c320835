package domain

import (
	"slices"
	"time"
)

// A Route is all that decides where a visit to a link goes. A cache can hold one in place of the link.
type Route struct {
	URL       Destination
	Standing  Status
	ExpiresAt time.Time
	Behaviour
}

// Route gives the parts of the link that decide a visit.
func (l Link) Route() Route {
	return Route{URL: l.URL, Standing: l.Standing(), ExpiresAt: l.ExpiresAt, Behaviour: l.Behaviour}
}

// Status gives the link's status at a time.
func (r *Route) Status(now time.Time) Status {
	return StatusAt(now, r.Standing, r.StartsAt, r.ExpiresAt)
}

// A LinkSeen names a link as a visit found it, perhaps in a cache. It says whose turns and limits the visit uses.
type LinkSeen struct {
	Code     Code
	Owner    OwnerID
	Revision Revision
}

// A Visitor is someone who follows a link.
type Visitor struct {
	Traits
	// Query is what followed the question mark in their request, as they sent it.
	Query string
}

// A Visit is what a visitor gets.
type Visit struct {
	Status Status
	// URL is where they are sent. It is empty if they are refused, or if the link's destinations are withheld.
	URL Destination
	// Target counts from 1, and is 0 unless a target gave the URL.
	Target int
	// IsFallback means that the URL is the fallback, which needs no password, takes no visit, and is no click.
	IsFallback bool
	// NeedsPassword and TakesVisit are what must be settled before the visitor may learn the URL.
	NeedsPassword, TakesVisit bool
}

// Visit is the one statement of what a visitor gets at a time: for a redirect, for a question about the past, and for
// the verifier of evidence.
func (r *Route) Visit(now time.Time, visitor Visitor) Visit {
	visit := Visit{Status: r.Status(now)}
	// An expiry outranks being disabled, so it is the standing that says whether the link was stopped on purpose.
	isStopped := r.Standing != StatusActive && r.Standing != StatusExhausted
	switch {
	case isStopped:
		return visit
	case visit.Status != StatusActive:
		visit.URL = r.FallbackURL
		visit.IsFallback = r.FallbackURL != "" || r.FallbackWithheld
	default:
		visit.URL = r.URL
		visit.NeedsPassword = r.HasPassword
		visit.TakesVisit = r.MaxVisits > 0
		if i := slices.IndexFunc(r.Targets, func(t Target) bool { return t.When.HoldsFor(visitor.Traits) }); i >= 0 {
			visit.URL = r.Targets[i].URL
			visit.Target = i + 1
		}
	}
	if r.ForwardQuery {
		visit.URL = visit.URL.withQuery(visitor.Query)
	}
	return visit
}

// IsGuarded reports whether the URL must be kept from a visitor until they have given a password or taken a visit.
func (v Visit) IsGuarded() bool { return v.NeedsPassword || v.TakesVisit }

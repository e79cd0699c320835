package domain

import (
	"strings"
	"time"
)

// LinkStartChanged sets when the link opens, or clears that when StartsAt is nil.
type LinkStartChanged struct {
	StartsAt *time.Time `json:"startsAt"`
	Reason   Reason     `json:"reason,omitempty"`
}

// LinkVisitLimitChanged sets the limit, or clears it when MaxVisits is nil. The link is no longer exhausted, unless a
// LinkExhausted follows.
type LinkVisitLimitChanged struct {
	MaxVisits *int   `json:"maxVisits"`
	Reason    Reason `json:"reason,omitempty"`
}

// LinkExhausted notes that every visit which the limit allows has been taken.
type LinkExhausted struct {
	MaxVisits int `json:"maxVisits"`
}

// LinkPasswordChanged sets, replaces or removes the password. A password with no hash is one that nobody can give.
type LinkPasswordChanged struct {
	HasPassword bool         `json:"hasPassword"`
	Hash        PasswordHash `json:"-"`
	Reason      Reason       `json:"reason,omitempty"`
}

// LinkFallbackChanged sets the fallback, or removes it. Removed says which to a reader from whom the URL is withheld.
type LinkFallbackChanged struct {
	Removed bool        `json:"removed,omitempty"`
	URL     Destination `json:"-"`
	Reason  Reason      `json:"reason,omitempty"`
}

// LinkTargetsChanged replaces all the targets. Each has one of the conditions, and one of the URLs.
type LinkTargetsChanged struct {
	Conditions []Condition `json:"conditions"`
	URLs       TargetURLs  `json:"-"`
	Reason     Reason      `json:"reason,omitempty"`
}

// TargetURLs are the destinations of a link's targets as one private value, a line each.
type TargetURLs string

// LinkForwardingChanged says whether visitors' parameters are added to the destination.
type LinkForwardingChanged struct {
	ForwardQuery bool   `json:"forwardQuery"`
	Reason       Reason `json:"reason,omitempty"`
}

func (LinkStartChanged) Type() EventType      { return "LinkStartChanged" }
func (LinkVisitLimitChanged) Type() EventType { return "LinkVisitLimitChanged" }
func (LinkExhausted) Type() EventType         { return "LinkExhausted" }
func (LinkPasswordChanged) Type() EventType   { return "LinkPasswordChanged" }
func (LinkFallbackChanged) Type() EventType   { return "LinkFallbackChanged" }
func (LinkTargetsChanged) Type() EventType    { return "LinkTargetsChanged" }
func (LinkForwardingChanged) Type() EventType { return "LinkForwardingChanged" }

func targetsChanged(targets []Target, reason Reason) LinkTargetsChanged {
	changed := LinkTargetsChanged{Conditions: make([]Condition, len(targets)), Reason: reason}
	urls := make([]string, len(targets))
	for i, target := range targets {
		changed.Conditions[i] = target.When
		urls[i] = string(target.URL)
	}
	changed.URLs = TargetURLs(strings.Join(urls, "\n"))
	return changed
}

// List gives the URLs in the order of their targets.
func (u TargetURLs) List() []Destination {
	var urls []Destination
	for url := range strings.SplitSeq(string(u), "\n") {
		urls = append(urls, Destination(url))
	}
	return urls
}

// Targets pairs each condition with its URL. If the URLs were withheld, each is empty.
func (e LinkTargetsChanged) Targets() []Target {
	var targets []Target
	urls := e.URLs.List()
	for i, condition := range e.Conditions {
		target := Target{When: condition}
		if i < len(urls) {
			target.URL = urls[i]
		}
		targets = append(targets, target)
	}
	return targets
}

package wire

import (
	"time"

	"linkledger/domain"
)

// Behaviour is what a new or imported link is to do, besides redirecting everyone to its URL.
type Behaviour struct {
	StartsAt     time.Time `json:"startsAt,omitzero" empty:"unset"`
	MaxVisits    *int      `json:"maxVisits,omitempty" empty:"unset"`
	FallbackURL  string    `json:"fallbackUrl,omitempty"`
	Targets      []Target  `json:"targets,omitempty" empty:"unset"`
	ForwardQuery bool      `json:"forwardQuery,omitempty" empty:"unset"`
}

// A Target is a domain.Target as it was sent.
type Target struct {
	When domain.TraitsText `json:"when"`
	URL  string            `json:"url"`
}

// TargetsOf gives a link's targets as a request would have them.
func TargetsOf(targets []domain.Target) []Target {
	return Map(targets, func(target domain.Target) Target {
		return Target{When: domain.Traits(target.When).Text(), URL: string(target.URL)}
	})
}

// A Visit is what one visitor gets, or would have got.
type Visit struct {
	Visitor domain.Traits `json:"visitor"`
	// URL is null if the visitor is refused, or the reader may not see it.
	URL *domain.Destination `json:"url"`
	// Target counts from 1, and is null unless a target gave the URL.
	Target        *int `json:"target"`
	Fallback      bool `json:"fallback"`
	NeedsPassword bool `json:"needsPassword"`
	TakesVisit    bool `json:"takesVisit"`
}

// NewVisit shows what a visitor gets from a link at a time.
func NewVisit(link domain.Link, visitor domain.Visitor, at time.Time) *Visit {
	route := link.Route()
	visit := route.Visit(at, visitor)
	return &Visit{
		Visitor:       visitor.Traits,
		URL:           orNull(visit.URL),
		Target:        orNull(visit.Target),
		Fallback:      visit.IsFallback,
		NeedsPassword: visit.NeedsPassword,
		TakesVisit:    visit.TakesVisit,
	}
}

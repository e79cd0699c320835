package domain

import "slices"

// A Lead is one of a link's destinations, and whom it is for.
type Lead struct {
	URL Destination
	// Field names it as a request does: url, targets[0].url or fallbackUrl.
	Field string
	// When is set for a target.
	When       Condition
	IsFallback bool
}

// Leads is the one list of everywhere that a link can lead: its URL, its targets and its fallback. Whatever checks,
// scans, sweeps, searches or shows destinations uses it, so that none can be hidden behind another.
func (r Route) Leads() []Lead {
	leads := []Lead{{URL: r.URL, Field: "url"}}
	for i, target := range r.Targets {
		leads = append(leads, Lead{URL: target.URL, Field: TargetField(i, "url"), When: target.When})
	}
	if r.FallbackURL != "" {
		leads = append(leads, Lead{URL: r.FallbackURL, Field: "fallbackUrl", IsFallback: true})
	}
	return slices.DeleteFunc(leads, func(lead Lead) bool { return lead.URL == "" })
}

// LacksDestination reports whether any of the route's destinations was withheld or erased.
func (r Route) LacksDestination() bool {
	lacksTarget := slices.ContainsFunc(r.Targets, func(t Target) bool { return t.URL == "" })
	return r.URL == "" || r.FallbackWithheld || lacksTarget
}

// Leads gives every destination of the link, with whom it is for. A purged link has none.
func (l Link) Leads() []Lead { return l.Route().Leads() }

// Destinations gives the URLs of the link's Leads, each once.
func (l Link) Destinations() []Destination { return URLsOf(l.Leads()) }

// URLsOf gives the URLs of some leads, each once.
func URLsOf(leads []Lead) []Destination {
	var urls []Destination
	for _, lead := range leads {
		urls = withNew(urls, lead.URL)
	}
	return urls
}

// LeadsTo reports whether a URL is one of the link's destinations.
func (l Link) LeadsTo(url Destination) bool { return slices.Contains(l.Destinations(), url) }

// WithoutDestinations gives the link as someone sees it who may not know where it leads. They can still tell which of
// its destinations a visitor gets.
func (l Link) WithoutDestinations() Link {
	l.URL = ""
	l.FallbackWithheld = l.FallbackWithheld || l.FallbackURL != ""
	l.FallbackURL = ""
	l.Targets = slices.Clone(l.Targets)
	for i := range l.Targets {
		l.Targets[i].URL = ""
	}
	return l
}

// SetsDestination reports whether an event changes where its link can lead.
func SetsDestination(event Event) bool {
	switch event.(type) {
	case LinkCreated, LinkRetargeted, LinkTargetsChanged, LinkFallbackChanged:
		return true
	}
	return false
}

package linkfile

import (
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

// A Row is one link of a file, or the reason why it cannot be read.
type Row struct {
	// ImportLink has the link's path as its Code, and no ShortDomain for the default one.
	// Its Owner and Occurrence are left for the importer to set.
	wire.ImportLink
	// OldOwner is the owner that the file names, or empty. It need not be an account here.
	OldOwner string
	// Line is where the row begins, counted from 1.
	Line int
	// Earlier counts the rows before this one that have its short domain and code, and are not refused.
	// For a row with no code, it counts those that have its URL and no code either.
	Earlier int
	// Refusal, unless empty, says what is wrong with the row, and which flag settles it if one does.
	Refusal string
}

// Redirects reports whether neither its state nor its expiry closes the link.
func (r Row) Redirects() bool {
	return !r.closedByState() && (r.ExpiresAt.IsZero() || r.ExpiresAt.After(time.Now()))
}

// Visit gives what a visitor whom no target fits should get, once the link is imported.
func (r Row) Visit(now time.Time) domain.Visit {
	route := domain.Route{URL: domain.Destination(r.URL), Standing: domain.StatusActive, ExpiresAt: r.ExpiresAt}
	route.StartsAt = r.StartsAt
	route.FallbackURL = domain.Destination(r.FallbackURL)
	if r.MaxVisits != nil {
		route.MaxVisits = *r.MaxVisits
	}
	switch {
	case r.closedByState():
		route.Standing = domain.StatusDisabled
	case route.MaxVisits > 0 && r.VisitsTaken >= route.MaxVisits:
		route.Standing = domain.StatusExhausted
	}
	return route.Visit(now, domain.Visitor{})
}

// closedByState reports whether something other than its expiry stops the link from redirecting.
func (r Row) closedByState() bool {
	return r.Disabled || r.Deleted || r.Purged || r.Protected || len(r.Restrictions) > 0 || len(r.Blocks) > 0
}

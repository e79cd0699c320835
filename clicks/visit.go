package clicks

import (
	"net/netip"
	"time"

	"linkledger/domain"
)

// A Visit is a request for a link, as the handler saw it. It holds personal data, and is not kept after the request.
type Visit struct {
	Code     domain.Code
	Owner    domain.OwnerID
	Revision domain.Revision
	Time     time.Time
	Outcome

	Address netip.Addr
	// StatedCountry is what a trusted proxy said of the visitor, if anything. It is unchecked.
	StatedCountry string
	Agent         Agent
	// Referrer is as sent, but cut short if it was long.
	Referrer string
	// IsSpeculative means that a browser loaded the link before anyone had asked for it.
	IsSpeculative bool
}

// An Agent is what a visitor's program says of itself. Each part is a header as sent, but cut short if it was long.
type Agent struct {
	UserAgent string
	// These are the client hints Sec-CH-UA, and that name with -Mobile, -Platform and -Form-Factors.
	Brands, Mobile, Platform, FormFactors string
}

// An Enricher works out a visit's audience. It must be safe for concurrent use, and keep none of the visit.
type Enricher interface {
	Enrich(visit Visit) Audience
}

// Package clicks captures redirects as clicks, carries them to a store, and says what a store must answer.
//
// A click is given its ID, time and dimensions once, before it is published. It may
// then be delivered any number of times, in any batches, and a store counts it once.
package clicks

import (
	"net/netip"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
)

// A Visit is a redirect as the handler saw it. It holds personal data, and never leaves the process.
type Visit struct {
	Code     domain.Code
	Owner    domain.OwnerID
	Revision domain.Revision
	Time     time.Time

	Address netip.Addr
	// StatedCountry is what a trusted proxy said of the visitor, if anything. It is unchecked.
	StatedCountry string
	// UserAgent and Referrer are as sent, but cut short if they were long.
	UserAgent, Referrer string
}

// A Click is what is kept of a Visit.
type Click struct {
	ID       uuid.UUID       `json:"id"`
	Code     domain.Code     `json:"code"`
	Owner    domain.OwnerID  `json:"owner"`
	Revision domain.Revision `json:"revision"`
	Time     time.Time       `json:"time"`
	Audience
}

// An Audience is what a click says of its visitor. Each part is empty when it is not known.
type Audience struct {
	ReferrerHost Host    `json:"referrerHost,omitempty"`
	Country      Country `json:"country,omitempty"`
	Device       Device  `json:"device,omitempty"`
	Browser      Browser `json:"browser,omitempty"`
	OS           OS      `json:"os,omitempty"`
	Bot          bool    `json:"bot,omitempty"`
}

type (
	// A Host is a domain name, in lower case and punycode.
	Host string
	// A Country is an ISO 3166-1 code of two capitals.
	Country = domain.Country
	// A Device is a class of device.
	Device = domain.Device
	// A Browser is a browser's name, with no version.
	Browser string
	// An OS is an operating system's name, with no version.
	OS string
)

// The classes of device.
const (
	Desktop = domain.Desktop
	Mobile  = domain.Mobile
	Tablet  = domain.Tablet
	TV      = domain.TV
)

// An Enricher works out a visit's audience. The Recorder calls it from one goroutine, off the request path.
type Enricher interface {
	Enrich(visit Visit) Audience
}

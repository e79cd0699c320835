// Package clicks captures redirects as clicks, carries them to a store, and says what a store must answer.
//
// A click is given its ID, time and dimensions once, before it is published. It may
// then be delivered any number of times, in any batches, and a store counts it once.
package clicks

import (
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
)

// A Click is what is kept of a Visit. A refused visit travels and is stored as one too, and is counted apart.
type Click struct {
	ID       uuid.UUID       `json:"id"`
	Code     domain.Code     `json:"code"`
	Owner    domain.OwnerID  `json:"owner"`
	Revision domain.Revision `json:"revision"`
	Time     time.Time       `json:"time"`
	Visitor  VisitorID       `json:"visitor,omitzero,string"`
	Audience
	Outcome
}

// An Outcome is what a visitor got.
type Outcome struct {
	// Target counts from 1, and is 0 unless one of the link's targets gave the destination.
	Target uint8 `json:"target,omitzero"`
	// Refused is the status that kept the visitor from the link's destination. It is empty if they were sent there.
	Refused domain.Status `json:"refused,omitempty"`
}

// IsPersonsClick reports whether it is neither a bot's nor refused.
func (c *Click) IsPersonsClick() bool { return isPersonsClick(c.Bot, c.Refused) }

func isPersonsClick(isBot bool, refused domain.Status) bool { return !isBot && refused == "" }

// An Audience is what a click says of its visitor. Each part is empty when it is not known.
type Audience struct {
	ReferrerHost Host    `json:"referrerHost,omitempty"`
	Country      Country `json:"country,omitempty"`
	City         City    `json:"city,omitempty"`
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
	// A City is an English name with its country's code, as in "Paris, FR", since countries share names of cities.
	City string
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

// Package enrich works out a visit's audience: where it came from, on what, and whether it was a bot.
//
// Nothing it returns or keeps holds an IP address, any part of a user agent, or more of a referrer than its host.
package enrich

import (
	"fmt"
	"hash/maphash"
	"net/netip"

	"linkledger/clicks"
	"linkledger/domain"
)

// An Enricher is a clicks.Enricher. It is safe for concurrent use.
type Enricher struct {
	agents    *agents
	referrers *referrers
	geoIP     *geoIP // nil if there is no database
}

// New returns an Enricher that finds countries and cities in the .mmdb file geoIPFile, if that is not empty.
// The file is read once, and may then be replaced or removed.
func New(geoIPFile string) (*Enricher, error) {
	e := &Enricher{
		agents:    newAgents(),
		referrers: &referrers{hosts: map[uint64]clicks.Host{}, seed: maphash.MakeSeed()},
	}
	if geoIPFile == "" {
		return e, nil
	}
	var err error
	e.geoIP, err = readGeoIP(geoIPFile)
	if err != nil {
		return nil, fmt.Errorf("GeoIP database %s: %w", geoIPFile, err)
	}
	return e, nil
}

// Enrich returns what may be kept of the visitor.
func (e *Enricher) Enrich(visit clicks.Visit) clicks.Audience {
	audience := e.agents.describe(visit.Agent)
	if audience.Bot || visit.IsSpeculative {
		audience = clicks.Audience{Bot: true}
	}
	audience.ReferrerHost = e.referrers.host(visit.Referrer)
	found := e.placeOf(visit.StatedCountry, visit.Address)
	audience.Country = found.country
	audience.City = found.city
	return audience
}

// placeOf believes a stated country before the database, and then gives a city only if it is in that country.
func (e *Enricher) placeOf(stated string, address netip.Addr) place {
	var found place
	if e.geoIP != nil {
		found = e.geoIP.placeOf(address)
	}
	if country := parseCountry(stated); country != "" && country != found.country {
		return place{country: country}
	}
	return found
}

// Country gives the country that a trusted proxy stated or, failing that, that of the address. It may be empty.
func (e *Enricher) Country(stated string, address netip.Addr) domain.Country {
	return e.placeOf(stated, address).country
}

// IsBot reports whether a user agent is a program's, and not a person's browser.
func (e *Enricher) IsBot(agent clicks.Agent) bool { return e.agents.describe(agent).Bot }

// Platform gives the system and device that statistics would show, for choosing a target. A bot gets those that it
// claims, so that a scanner which poses as a phone sees what a phone would.
func (e *Enricher) Platform(agent clicks.Agent) (domain.OS, domain.Device) {
	audience := e.agents.describe(agent)
	return targetOS(audience.OS), audience.Device
}

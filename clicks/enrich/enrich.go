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

// An Enricher is a clicks.Enricher. Only one goroutine may call Enrich; any number may call its other methods.
type Enricher struct {
	agents    *agents
	referrers referrers
	geoIP     *geoIP // nil if there is no database
}

// New returns an Enricher that finds countries in the .mmdb file geoIPFile, if that is not empty.
// The file is read once, and may then be replaced or removed.
func New(geoIPFile string) (*Enricher, error) {
	e := &Enricher{
		agents:    newAgents(),
		referrers: referrers{hosts: map[uint64]clicks.Host{}, seed: maphash.MakeSeed()},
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
	audience := e.agents.describe(visit.UserAgent)
	audience.ReferrerHost = e.referrers.host(visit.Referrer)
	audience.Country = e.Country(visit.StatedCountry, visit.Address)
	return audience
}

// Country gives the country that a trusted proxy stated or, failing that, that of the address. It may be empty.
func (e *Enricher) Country(stated string, address netip.Addr) domain.Country {
	country := parseCountry(stated)
	if country == "" && e.geoIP != nil {
		return e.geoIP.country(address)
	}
	return country
}

// IsBot reports whether a user agent is a program's, and not a person's browser.
func (e *Enricher) IsBot(agent string) bool { return e.agents.describe(agent).Bot }

// Platform gives the system and device that a user agent names, for choosing a target. A bot gets those that it claims,
// so that a scanner which poses as a phone sees what a phone would.
func (e *Enricher) Platform(agent string) (domain.OS, domain.Device) {
	audience := e.agents.describe(agent)
	if audience.Bot {
		audience = platform(e.agents.parser, agent)
	}
	return targetOS(audience.OS), audience.Device
}

// Package enrich works out a visit's audience: where it came from, on what, and whether it was a bot.
//
// Nothing it returns or keeps holds an IP address, any part of a user agent, or more of a referrer than its host.
package enrich

import (
	"fmt"
	"hash/maphash"

	"linkledger/clicks"
)

// An Enricher is a clicks.Enricher. It is not safe for concurrent use.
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
	audience.Country = parseCountry(visit.StatedCountry)
	if audience.Country == "" && e.geoIP != nil {
		audience.Country = e.geoIP.country(visit.Address)
	}
	return audience
}

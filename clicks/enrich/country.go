package enrich

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"github.com/oschwald/maxminddb-golang/v2"

	"linkledger/clicks"
)

// parseCountry accepts two letters in either case, but not the codes for "unknown":
// Cloudflare's XX and DB-IP's ZZ. Cloudflare's T1, for Tor, is not two letters.
func parseCountry(code string) clicks.Country {
	if len(code) != 2 || !isLetter(code[0]) || !isLetter(code[1]) {
		return ""
	}
	code = strings.ToUpper(code)
	if code == "XX" || code == "ZZ" {
		return ""
	}
	return clicks.Country(code)
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// A geoIP finds the country of an address in a MaxMind DB file.
type geoIP struct {
	networks *maxminddb.Reader
	// countries holds the country of each record, by the record's offset.
	countries map[uintptr]clicks.Country
}

// readGeoIP decodes every network's country now, so that damage is found at start-up and not click by click.
func readGeoIP(file string) (*geoIP, error) {
	// maxminddb.Open would map the file, and overwriting a mapped file crashes the process.
	content, err := os.ReadFile(file) //nolint:gosec // The operator names the file.
	if err != nil {
		return nil, err
	}
	networks, err := maxminddb.OpenBytes(content)
	if err != nil {
		return nil, fmt.Errorf("damaged, or not an .mmdb file: %w", err)
	}
	countries := map[uintptr]clicks.Country{}
	found := false
	for network := range networks.Networks() {
		if err := network.Err(); err != nil {
			return nil, fmt.Errorf("damaged: %w", err)
		}
		if _, seen := countries[network.Offset()]; seen {
			continue
		}
		var code string
		if err := network.DecodePath(&code, "country", "iso_code"); err != nil {
			return nil, fmt.Errorf("damaged, or not laid out as GeoLite2, GeoIP2 and DB-IP are: %w", err)
		}
		country := parseCountry(code)
		countries[network.Offset()] = country
		found = found || country != ""
	}
	if !found {
		return nil, errors.New("has no countries; use a Country or City database from GeoLite2, GeoIP2 or DB-IP")
	}
	return &geoIP{networks: networks, countries: countries}, nil
}

func (g *geoIP) country(address netip.Addr) clicks.Country {
	if !address.IsValid() {
		return ""
	}
	// Not every database lists IPv4 networks under their mapped addresses too.
	network := g.networks.Lookup(address.Unmap())
	if !network.Found() {
		return ""
	}
	return g.countries[network.Offset()]
}

package enrich

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"github.com/oschwald/maxminddb-golang/v2"

	"linkledger/clicks"
	"linkledger/domain"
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

// A place is where a visitor is, as far as that is known.
type place struct {
	country clicks.Country
	city    clicks.City
}

// A geoIP finds the place of an address in a MaxMind DB file.
type geoIP struct {
	networks *maxminddb.Reader
	// places holds the place of each record, by the record's offset.
	places map[uintptr]place
}

// readGeoIP decodes every network's place now, so that damage is found at start-up and not click by click.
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
	places := map[uintptr]place{}
	found := false
	for network := range networks.Networks() {
		if err := network.Err(); err != nil {
			return nil, fmt.Errorf("damaged: %w", err)
		}
		if _, seen := places[network.Offset()]; seen {
			continue
		}
		read, err := readPlace(network)
		if err != nil {
			return nil, fmt.Errorf("damaged, or not laid out as GeoLite2, GeoIP2 and DB-IP are: %w", err)
		}
		places[network.Offset()] = read
		found = found || read.country != ""
	}
	if !found {
		return nil, errors.New("has no countries; use a Country or City database from GeoLite2, GeoIP2 or DB-IP")
	}
	return &geoIP{networks: networks, places: places}, nil
}

func readPlace(network maxminddb.Result) (place, error) {
	const maxCityLength = 60
	var code, name string
	err := errors.Join(network.DecodePath(&code, "country", "iso_code"),
		network.DecodePath(&name, "city", "names", "en"))
	found := place{country: parseCountry(code)}
	// A name that no store would take is as good as none.
	name, _ = domain.ParseLine("city", name, maxCityLength)
	if name != "" && found.country != "" {
		found.city = clicks.City(name + ", " + string(found.country))
	}
	return found, err
}

func (g *geoIP) placeOf(address netip.Addr) place {
	if !address.IsValid() {
		return place{}
	}
	// Not every database lists IPv4 networks under their mapped addresses too.
	network := g.networks.Lookup(address.Unmap())
	if !network.Found() {
		return place{}
	}
	return g.places[network.Offset()]
}

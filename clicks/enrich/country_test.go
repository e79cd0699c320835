package enrich

import (
	"encoding/json"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"linkledger/clicks"
	"linkledger/internal/testing/publicdata"
)

// smallDatabase returns an IPv4-only .mmdb file in which 0.0.0.0/1 has the record {field: {iso_code: code}}.
func smallDatabase(field, code string) []byte { return smallDatabaseWithCity(field, code, "") }

// smallDatabaseWithCity also gives that record a city's English name.
func smallDatabaseWithCity(field, code, city string) []byte {
	text := func(s string) []byte { return append([]byte{0x40 | byte(len(s))}, s...) }
	number := func(key string, n byte) []byte { return append(text(key), 0xa1, n) }
	mapOf := func(entries byte) []byte { return []byte{0xe0 | entries} }
	return slices.Concat(
		[]byte{0, 0, 17, 0, 0, 1}, // one node: left to the first record, right to nothing
		make([]byte, 16),
		mapOf(2),
		text("city"),
		mapOf(1),
		text("names"),
		mapOf(1),
		text("en"),
		text(city),
		text(field),
		mapOf(1),
		text("iso_code"),
		text(code),
		[]byte("\xab\xcd\xefMaxMind.com"),
		mapOf(
			4,
		),
		number("binary_format_major_version", 2),
		number("ip_version", 4),
		number("node_count", 1),
		number("record_size", 24),
	)
}

func writeFile(t testing.TB, content []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "countries.mmdb")
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestACityIsKeptOnlyIfItIsInTheVisitorsCountry(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, writeFile(t, smallDatabaseWithCity("country", "NZ", "Ōtaki")))
	for stated, want := range map[string]clicks.City{"": "Ōtaki, NZ", "nz": "Ōtaki, NZ", "GB": ""} {
		visit := clicks.Visit{StatedCountry: stated, Address: netip.MustParseAddr("10.0.0.1")}
		if got := e.Enrich(visit).City; got != want {
			t.Errorf("with %q stated, the city is %q, want %q", stated, got, want)
		}
	}
}

func TestAStatedCountryWinsIfItLooksReal(t *testing.T) {
	t.Parallel()
	with, without := newEnricher(t, writeFile(t, smallDatabase("country", "NZ"))), newEnricher(t, "")
	for stated, want := range map[string]clicks.Country{
		"GB": "GB", "se": "SE", "": "", "XX": "", "xx": "", "T1": "", "ZZ": "", "G": "", "GBR": "", "é": "", "<>": "",
	} {
		visit := clicks.Visit{StatedCountry: stated, Address: netip.MustParseAddr("10.0.0.1")}
		if got := without.Enrich(visit).Country; got != want {
			t.Errorf("%q with no database: got %q, want %q", stated, got, want)
		}
		if want == "" {
			want = "NZ"
		}
		if got := with.Enrich(visit).Country; got != want {
			t.Errorf("%q with a database: got %q, want %q", stated, got, want)
		}
	}
}

func TestLookUpsOutliveTheFile(t *testing.T) {
	t.Parallel()
	file := writeFile(t, smallDatabase("country", "NZ"))
	e := newEnricher(t, file)
	if err := os.Truncate(file, 0); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]clicks.Country{
		"10.0.0.1": "NZ", "::ffff:10.0.0.1": "NZ", "192.0.2.1": "", "2001:db8::1": "", "none": "",
	} {
		address, _ := netip.ParseAddr(text)
		if got := e.Enrich(clicks.Visit{Address: address}).Country; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnUnusableDatabaseIsRefusedByName(t *testing.T) {
	t.Parallel()
	good := smallDatabase("country", "NZ")
	changed := func(at int, to byte) string {
		content := slices.Clone(good)
		content[at] = to
		return writeFile(t, content)
	}
	for file, want := range map[string]string{
		filepath.Join(t.TempDir(), "absent.mmdb"):               "open ",
		writeFile(t, nil):                                       "not an .mmdb file",
		writeFile(t, good[:len(good)/3]):                        "damaged",
		changed(0, 0xff):                                        "damaged", // the tree
		changed(22, 0xff):                                       "damaged", // the record
		writeFile(t, smallDatabase("registered_country", "NZ")): "has no countries",
	} {
		_, err := New(file)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), file) {
			t.Errorf("got %v, want %q and the file's name", err, want)
		}
	}
}

func TestCountriesAgreeWithTheSourceOfMaxMindsTestDatabase(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, writeFile(t, publicdata.Read(t, "maxmind/GeoLite2-Country-Test.mmdb")))
	var source []map[netip.Prefix]struct {
		Country struct {
			Code clicks.Country `json:"iso_code"`
		}
	}
	if err := json.Unmarshal(publicdata.Read(t, "maxmind/GeoLite2-Country-Test.json"), &source); err != nil {
		t.Fatal(err)
	}
	for _, entry := range source {
		for network, record := range entry {
			first := network.Masked().Addr()
			for _, address := range []netip.Addr{first, netip.AddrFrom16(first.As16()), lastAddress(network)} {
				if got := e.Enrich(clicks.Visit{Address: address}).Country; got != record.Country.Code {
					t.Errorf("%s in %s: got %q, want %q", address, network, got, record.Country.Code)
				}
			}
		}
	}
	t.Logf("%d networks", len(source))
	if len(source) == 0 {
		t.Error("no network was tried")
	}
}

func lastAddress(network netip.Prefix) netip.Addr {
	bytes := network.Addr().AsSlice()
	for bit := network.Bits(); bit < len(bytes)*8; bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	address, _ := netip.AddrFromSlice(bytes)
	return address
}

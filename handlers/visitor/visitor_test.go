package visitor

import (
	"net/http"
	"net/netip"
	"testing"
)

func TestOnlyTrustedProxiesAreBelieved(t *testing.T) {
	proxies := Proxies{
		Trusted:        []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")},
		CountryHeaders: []string{"CF-IPCountry"},
	}
	for _, c := range []struct {
		peer          string
		forwarded     []string
		want, country string
	}{
		{"10.0.0.2:1", []string{"198.51.100.7, 10.0.0.9"}, "198.51.100.7", "SE"},
		{"203.0.113.5:1", []string{"198.51.100.7, 10.0.0.9"}, "203.0.113.5", ""},
		{"10.0.0.2:1", []string{"192.0.2.1, 198.51.100.7"}, "198.51.100.7", "SE"},
		{"10.0.0.2:1", []string{"192.0.2.1", "198.51.100.7:4711", "10.0.0.9"}, "198.51.100.7", "SE"},
		{"[::ffff:10.0.0.2]:1", []string{"[2001:db8::1]"}, "2001:db8::1", "SE"},
		{"10.0.0.2:1", []string{"192.0.2.1, unknown, 10.0.0.9"}, "10.0.0.9", "SE"},
		{"10.0.0.2:1", nil, "10.0.0.2", "SE"},
	} {
		r := SenderOf(&http.Request{
			RemoteAddr: c.peer,
			Header:     http.Header{"X-Forwarded-For": c.forwarded, "Cf-Ipcountry": {"SE"}},
		})
		if got, country := proxies.Address(r).String(), proxies.Country(r); got != c.want || country != c.country {
			t.Errorf("%s forwarding %q: %s in %q, want %s in %q", c.peer, c.forwarded, got, country, c.want, c.country)
		}
	}
}

func TestALoopbackPeerIsBelievedForOneHopAndNoCountry(t *testing.T) {
	proxies := Proxies{BelieveLoopback: true, CountryHeaders: []string{"CF-IPCountry"}}
	for _, c := range []struct{ peer, forwarded, want string }{
		{"127.0.0.1:1", "192.0.2.1, 198.51.100.7", "198.51.100.7"},
		{"[::1]:1", "198.51.100.7", "198.51.100.7"},
		{"127.0.0.1:1", "192.0.2.1, 127.0.0.2", "127.0.0.2"},
		{"127.0.0.1:1", "192.0.2.1, unknown", "127.0.0.1"},
		{"127.0.0.1:1", "", "127.0.0.1"},
		{"10.0.0.2:1", "198.51.100.7", "10.0.0.2"},
	} {
		r := SenderOf(&http.Request{
			RemoteAddr: c.peer,
			Header:     http.Header{"X-Forwarded-For": {c.forwarded}, "Cf-Ipcountry": {"SE"}},
		})
		if got, country := proxies.Address(r).String(), proxies.Country(r); got != c.want || country != "" {
			t.Errorf("%s forwarding %q: %s in %q, want %s in no country", c.peer, c.forwarded, got, country, c.want)
		}
	}
}

package safebrowsing

import (
	"encoding/hex"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/publicsuffix"

	"linkledger/domain"
)

// The rules are at https://developers.google.com/safe-browsing/reference/URLs.and.Hashing.
const maxHostSuffixes, maxPathPrefixes = 4, 4

// expressions gives the at most 30 pairs of a host suffix and a path prefix under which Google may list a destination.
// One with no host, such as a telephone number, has none.
func expressions(d domain.Destination) []string {
	parsed, err := whatwg.Parse(string(d))
	if err != nil || parsed.Hostname() == "" {
		return nil
	}
	target := parsed.Pathname() + parsed.Search()
	if parsed.Search() == "" && strings.HasSuffix(parsed.Href(true), "?") {
		target += "?"
	}
	prefixes := pathPrefixes(unescape(target))
	var all []string
	for _, host := range hostSuffixes(parsed.Hostname()) {
		for _, prefix := range prefixes {
			all = append(all, escape(host+prefix))
		}
	}
	return all
}

func hostSuffixes(host string) []string {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		if address.Is4In6() || netip.MustParsePrefix("64:ff9b::/96").Contains(address) {
			host = netip.AddrFrom4([4]byte(address.AsSlice()[12:])).String()
		}
		return []string{host}
	}
	labels := strings.FieldsFunc(host, func(r rune) bool { return r == '.' })
	host = strings.Join(labels, ".")
	hosts := []string{host}
	shortest := strings.Count(registrySuffix(host), ".") + 2
	for n := shortest; n < len(labels) && n < shortest+maxHostSuffixes; n++ {
		hosts = append(hosts, strings.Join(labels[len(labels)-n:], "."))
	}
	return hosts
}

// registrySuffix passes over private suffixes, such as those of dynamic DNS services, since one can be listed whole.
func registrySuffix(host string) string {
	for {
		suffix, icann := publicsuffix.PublicSuffix(host)
		_, parent, hasParent := strings.Cut(suffix, ".")
		if icann || !hasParent {
			return suffix
		}
		host = parent
	}
}

func pathPrefixes(target string) []string {
	written, query, hasQuery := strings.Cut(target, "?")
	exact := path.Clean("/" + written)
	_, last := path.Split(written)
	isDirectory := last == "" || last == "." || last == ".."
	if isDirectory && exact != "/" {
		exact += "/"
	}
	var prefixes []string
	for i := 0; i < len(exact) && len(prefixes) < maxPathPrefixes; i++ {
		if exact[i] == '/' {
			prefixes = append(prefixes, exact[:i+1])
		}
	}
	if !slices.Contains(prefixes, exact) {
		prefixes = append(prefixes, exact)
	}
	if hasQuery {
		prefixes = append(prefixes, exact+"?"+query)
	}
	return prefixes
}

// unescape decodes until no escape is left, in one pass however deeply they nest.
func unescape(text string) string {
	out := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		out = append(out, c)
		for n := len(out); n >= 3 && out[n-3] == '%'; n = len(out) {
			var decoded [1]byte
			if _, err := hex.Decode(decoded[:], out[n-2:]); err != nil {
				break
			}
			out = append(out[:n-3], decoded[0])
		}
	}
	return string(out)
}

func escape(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c >= 0x7F || c == '#' || c == '%' {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

package domain

import (
	"net/netip"
	"slices"
	"strings"
)

// A Domain is a host as a WHATWG parser writes it, less any final dot: lower case,
// in punycode, and with any spelling of an IP address reduced to the usual one.
type Domain string

// MaxHostBytes is the longest name that DNS can hold. Links in older logs may have longer hosts.
const MaxHostBytes = 253

// ParseDomain reads a domain or an IP address given in the named field.
func ParseDomain(field, text string) (Domain, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "*.")
	host := Destination("http://" + text + "/").Host()
	_, isAddress := parseAddress(host)
	hasPort := strings.Contains(text, ":") && !strings.HasSuffix(text, "]")
	isValidHost := (isAddress || isDomainName(host)) && len(host) <= MaxHostBytes
	if strings.ContainsAny(text, `/\@?#`) || hasPort || !isValidHost {
		return "", InvalidValue(field, "must be a domain alone, such as example.org")
	}
	return Domain(host), nil
}

// Covers reports whether a host is the domain or one of its subdomains.
func (d Domain) Covers(host string) bool {
	return host == string(d) || strings.HasSuffix(host, "."+string(d))
}

// plainHost gives the host of the usual kind of URL, which any parser reads alike: a name in lower-case letters, digits
// and hyphens, with no port, punycode or look of a number. The full parser costs more than all else in a create.
func plainHost(url string) (host string, plain bool) {
	host, found := strings.CutPrefix(url, "https://")
	if !found {
		host, found = strings.CutPrefix(url, "http://")
	}
	if !found {
		return "", false
	}
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	for label := range strings.SplitSeq(host, ".") {
		hasOtherCharacters := strings.TrimLeft(label, "abcdefghijklmnopqrstuvwxyz0123456789-") != ""
		if label == "" || strings.HasPrefix(label, "xn--") || hasOtherCharacters {
			return "", false
		}
	}
	// A last label that begins with a digit may make the host an IPv4 address.
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	return host, lastLabel[0] >= 'a'
}

func parseAddress(host string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return address, err == nil
}

func isDomainName(host string) bool {
	for label := range strings.SplitSeq(host, ".") {
		if label == "" || !isPlainText(label) {
			return false
		}
	}
	return true
}

// isLocalName reports names that browsers send to loopback without asking DNS.
func isLocalName(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

var (
	// otherPrivateRanges are those that netip does not class as private.
	otherPrivateRanges = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),      // this network
		netip.MustParsePrefix("100.64.0.0/10"),  // carrier-grade NAT
		netip.MustParsePrefix("fec0::/10"),      // site-local
		netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
	}
	// ipv4Carriers are IPv6 ranges whose next four bytes are an IPv4 address.
	ipv4Carriers = []netip.Prefix{
		netip.MustParsePrefix("::ffff:0:0/96"),   // mapped
		netip.MustParsePrefix("::ffff:0:0:0/96"), // translated
		netip.MustParsePrefix("::/96"),           // compatible
		netip.MustParsePrefix("64:ff9b::/96"),    // NAT64
		netip.MustParsePrefix("2002::/16"),       // 6to4
	}
)

// IsPublic reports whether an address is neither loopback, private nor link-local, nor carries one that is.
func IsPublic(address netip.Addr) bool {
	for _, carrier := range ipv4Carriers {
		if carrier.Contains(address) {
			return IsPublic(netip.AddrFrom4([4]byte(address.AsSlice()[carrier.Bits()/8:])))
		}
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(otherPrivateRanges, func(p netip.Prefix) bool { return p.Contains(address) })
}

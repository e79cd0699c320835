package domain

import (
	"net/netip"
	"net/url"
	"slices"
)

// A WebhookPolicy says which addresses owners' webhooks may reach. The zero WebhookPolicy allows public ones alone.
type WebhookPolicy struct {
	// PrivateNetworks are allowed too.
	PrivateNetworks []netip.Prefix
}

// internalRanges pass IsPublic, but are used for services that only a server can reach.
var internalRanges = []netip.Prefix{
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's host services
	netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"),    // benchmarking
	netip.MustParsePrefix("240.0.0.0/4"),      // reserved
	netip.MustParsePrefix("2001::/32"),        // Teredo
}

// Allows reports whether an owner's webhook may connect to an address.
func (p WebhookPolicy) Allows(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	holdsIt := func(network netip.Prefix) bool { return network.Contains(address) }
	isPublic := IsPublic(address) && !slices.ContainsFunc(internalRanges, holdsIt)
	return isPublic || slices.ContainsFunc(p.PrivateNetworks, holdsIt)
}

// ParseURL checks a webhook's address. That of WholeService may be a private one, since only an admin can set it.
// A name is not looked up: where it leads is judged at each connection, since that can change.
func (p WebhookPolicy) ParseURL(owner OwnerID, text string) (WebhookURL, error) {
	text = CleanPastedURL(text)
	if len(text) > maxDestinationBytes {
		return "", invalid("invalid-value", "url", "has %d bytes; the limit is %d", len(text), maxDestinationBytes)
	}
	parsed, err := url.Parse(text)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" {
		return "", InvalidValue("url", "must be an absolute http or https URL")
	}
	if owner == WholeService {
		return WebhookURL(text), nil
	}
	host := Destination(text).Host()
	if host == "" {
		return "", badURL("url-host-invalid", "has a host that is neither a domain name nor an IP address")
	}
	address, isAddress := parseAddress(host)
	if isLocalName(host) {
		address, isAddress = netip.AddrFrom4([4]byte{127, 0, 0, 1}), true
	}
	if isAddress && !p.Allows(address) {
		return "", badURL("url-private-address", "leads to a loopback, private or link-local address, which an "+
			"owner's webhook may reach only if the operator lists it in --webhook-private-networks")
	}
	return WebhookURL(text), nil
}

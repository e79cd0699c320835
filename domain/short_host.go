package domain

import (
	"strconv"
	"strings"
)

// A ShortHost is a host of a short domain, in lower case and punycode. It may have a port, which short URLs show and
// visits ignore, since a proxy may listen on another.
type ShortHost string

// ParseHosts reads the hosts of a short domain. The base URL's host passes whatever it is, so that the default domain's
// list can be sent back as it was given.
func (u ShortURLs) ParseHosts(texts []string) ([]ShortHost, error) {
	if len(texts) > maxShortHosts {
		return nil, invalid("too-long", "hosts", "has %d entries; the limit is %d", len(texts), maxShortHosts)
	}
	var hosts []ShortHost
	for _, text := range texts {
		host, err := parseShortHost(text)
		if ShortHost(text) == u.baseHost && text != "" {
			host, err = u.baseHost, nil
		}
		if err != nil {
			return nil, err
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

// parseShortHost reads a host as an admin types it. It takes only names, and not localhost: a proxy that fails to pass
// the Host on sends an address or localhost, and all of its visitors would then get that one domain's links.
func parseShortHost(text string) (ShortHost, error) {
	name, portText, hasPort := strings.Cut(strings.TrimSpace(text), ":")
	host, err := ParseDomain("hosts", name)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || strings.HasPrefix(name, "*") || (hasPort && (portErr != nil || port == 0)) {
		return "", invalid("invalid-value", "hosts",
			"must hold host names alone, such as go.example.org, and %.100q is not one", text)
	}
	if !host.CanBeShortHost() {
		return "", invalid("invalid-value", "hosts", "must hold names that DNS leads here, and %s is not one", host)
	}
	if !hasPort || port == 80 || port == 443 {
		return ShortHost(host), nil
	}
	return ShortHost(string(host) + ":" + strconv.FormatUint(port, 10)), nil
}

// Name gives the host without its port.
func (h ShortHost) Name() Domain { return VisitedHost(string(h)) }

// VisitedHost gives the host in a request's Host header, with no port or final dot, in lower case.
func VisitedHost(header string) Domain {
	if colon := strings.LastIndexByte(header, ':'); colon >= 0 && !strings.HasSuffix(header, "]") {
		header = header[:colon]
	}
	return Domain(strings.ToLower(strings.TrimSuffix(header, ".")))
}

// CanBeShortHost is false of what can never be registered for a short domain: an IP address, localhost, or nothing.
func (d Domain) CanBeShortHost() bool {
	lastLabel := string(d[strings.LastIndexByte(string(d), '.')+1:])
	isAddress := strings.HasPrefix(string(d), "[") || strings.Trim(lastLabel, "0123456789") == ""
	return !isAddress && d != "localhost"
}

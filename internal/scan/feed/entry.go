package feed

import (
	"net/netip"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"

	"linkledger/domain"
)

// An entry is a canonical URL, which always holds a slash, or a host, which never does.
type entry string

var schemePattern = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*)://`)

// parseEntry reads a URL or a host. It gives no entry for a URL, such as an ftp one, that no link can lead to.
func parseEntry(text string) (entries []entry, readable bool) {
	if match := schemePattern.FindStringSubmatch(text); match != nil {
		if !isHTTP(strings.ToLower(match[1])) {
			return nil, true
		}
		return parseURL(text)
	}
	if host, ok := parseHost(text); ok {
		return []entry{host}, true
	}
	if host, _, hasPath := strings.Cut(text, "/"); hasPath && !isNetwork(text) {
		if _, ok := parseHost(portPattern.ReplaceAllString(host, "")); ok {
			return parseURL("http://" + text)
		}
	}
	return nil, false
}

func isHTTP(scheme string) bool { return scheme == "http" || scheme == "https" }

var portPattern = regexp.MustCompile(`:[0-9]+$`)

// isNetwork keeps 192.0.2.0/24 from passing as a URL with the path /24.
func isNetwork(text string) bool {
	_, err := netip.ParsePrefix(text)
	return err == nil
}

// A path may hold a space, but a tab or a second URL would make an entry that quietly matches nothing.
var secondColumn = regexp.MustCompile(`(?i)\t| https?://`)

func parseURL(text string) (entries []entry, readable bool) {
	destination := domain.Destination(text)
	_, err := domain.ParseDomain("host", destination.Host())
	if err != nil || secondColumn.MatchString(text) {
		return nil, false
	}
	return []entry{entry(destination.Canonical())}, true
}

// parseHost refuses a public suffix, which would block everybody beneath it.
func parseHost(text string) (entry, bool) {
	address, err := netip.ParseAddr(strings.Trim(text, "[]"))
	isAddress := err == nil
	if isAddress && address.Is6() {
		text = "[" + address.String() + "]"
	}
	host, err := domain.ParseDomain("host", strings.TrimPrefix(text, "."))
	if err != nil {
		return "", false
	}
	if isAddress {
		return entry(host), true
	}
	// Browsers read a number such as 2024 as an address, but in a feed it is noise.
	if _, err := netip.ParseAddr(string(host)); err == nil {
		return "", false
	}
	suffix, _ := publicsuffix.PublicSuffix(string(host))
	return entry(host), suffix != string(host)
}

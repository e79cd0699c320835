package domain

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// A Destination is an absolute URL in printable ASCII, sent to visitors byte for byte.
type Destination string

// Host gives the host that a browser would go to, in lower case and without a final dot.
func (d Destination) Host() string {
	if host, plain := plainHost(string(d)); plain {
		return host
	}
	parsed, err := whatwg.Parse(string(d))
	if err != nil {
		return ""
	}
	return hostOf(parsed)
}

const maxDestinationBytes = 8192

// isWeb reports whether the destination is an http or https URL.
func (d Destination) isWeb() bool { return isWebScheme(schemeOf(string(d))) }

// A DestinationPolicy says where links may lead.
type DestinationPolicy struct {
	ownHost, ownPort, ownPath string
	// registered are the short domains, all of whose hosts are our own address too.
	registered   ShortDomains
	allowPrivate bool
	// schemes are those that are admitted besides http and https.
	schemes []Scheme
}

// NewDestinationPolicy refuses everything under baseURL and, unless allowPrivate, addresses that are not public.
func NewDestinationPolicy(baseURL string, allowPrivate bool, schemes ...Scheme) (DestinationPolicy, error) {
	base, ok := parseWebURL(baseURL)
	if !ok {
		return DestinationPolicy{}, errors.New("not an absolute http or https URL")
	}
	return DestinationPolicy{
		ownHost:      hostOf(base),
		ownPort:      base.Port(),
		ownPath:      folderOf(base),
		allowPrivate: allowPrivate,
		schemes:      schemes,
	}, nil
}

// With gives the policy that also refuses the hosts of these short domains.
func (p DestinationPolicy) With(domains ShortDomains) DestinationPolicy {
	p.registered = domains
	return p
}

func (p DestinationPolicy) isRegistered(host string) bool {
	_, found := p.registered.WithHost(Domain(host))
	return found
}

// ErrOwnAddress refuses a destination at this service.
var ErrOwnAddress = badURL("url-own-address", "leads back to this shortener")

// ParseOwnLink checks a destination that is one of our short URLs, which only an admin's import may have.
func ParseOwnLink(text string) (Destination, error) {
	return DestinationPolicy{allowPrivate: true}.Parse(text)
}

// Parse checks a destination, judging the host that a browser would go to. It
// drops what came with a paste, writes the host in punycode and percent-encodes
// inner spaces and non-ASCII characters; every other byte is kept.
func (p DestinationPolicy) Parse(text string) (Destination, error) {
	text = CleanPastedURL(text)
	if err := checkCharacters(text); err != nil {
		return "", err
	}
	if slices.Contains(p.schemes, schemeOf(text)) {
		return p.parseWithOtherScheme(text)
	}
	scheme, authority, rest, err := p.split(text)
	if err != nil {
		return "", err
	}
	rest = escapeSpacesAndNonASCII(rest)
	// Most URLs have a plain public host, and do not need the slow parser.
	host, plain := plainHost(text)
	mayBeOurs := host == p.ownHost || p.isRegistered(host)
	isOrdinary := plain && !mayBeOurs && !isLocalName(host) && len(host) <= MaxHostBytes
	if isOrdinary && len(scheme+authority+rest) <= maxDestinationBytes {
		return Destination(scheme + authority + rest), nil
	}
	return p.parseInFull(scheme, authority, rest)
}

func (p DestinationPolicy) parseInFull(scheme, authority, rest string) (Destination, error) {
	parsed, err := whatwg.Parse(scheme + authority + rest)
	if err != nil {
		return "", badURL("url-host-invalid", "has a host or port that browsers cannot read")
	}
	if err := p.checkTarget(parsed); err != nil {
		return "", err
	}
	if !isASCII(authority) {
		_, port, hasPort := strings.Cut(authority, ":")
		authority = parsed.Hostname()
		if hasPort {
			authority += ":" + port
		}
	}
	destination := scheme + authority + rest
	if len(destination) > maxDestinationBytes {
		return "", tooLong(len(destination))
	}
	return Destination(destination), nil
}

func checkCharacters(text string) error {
	switch {
	case text == "":
		return required("url")
	case len(text) > maxDestinationBytes:
		return tooLong(len(text))
	case strings.ContainsFunc(text, unicode.IsControl):
		return badURL("url-control-character", "must not hold control characters, such as a tab or a line break")
	case strings.ContainsRune(text, utf8.RuneError):
		return badURL("url-damaged", "holds U+FFFD or invalid UTF-8: it was damaged by a wrong text encoding")
	}
	return nil
}

var errCredentials = badURL("url-credentials",
	"must not hold credentials: what stands before the @ hides the real host")

// split cuts a URL around its authority. It refuses the spellings
// that browsers repair but other clients send to a different host.
func (p DestinationPolicy) split(text string) (scheme, authority, rest string, err error) {
	name := schemePattern.FindString(text)
	if missingColonPattern.MatchString(text) {
		return "", "", "", badURL("url-scheme-missing", "is missing the colon after its scheme: begin it with https://")
	}
	if lacksScheme(text) {
		return "", "", "", badURL("url-scheme-missing", "is missing its scheme: begin it with https:// or http://")
	}
	if !isWebScheme(schemeOf(text)) {
		return "", "", "", p.unsupportedScheme()
	}
	scheme = name + "//"
	authority, hasSlashes := strings.CutPrefix(text, scheme)
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority, rest = authority[:end], authority[end:]
	}
	switch {
	case !hasSlashes || authority == "":
		// In a Location header, a browser reads "https:example.org" as a path on our own host.
		err = badURL("url-host-missing", "must have exactly two slashes and then a host after its scheme")
	case secondSchemePattern.MatchString(authority + rest):
		err = badURL("url-scheme-doubled", "has its scheme doubled: it must begin with https:// or http:// only once")
	case strings.Contains(authority, "@"):
		err = errCredentials
	case strings.ContainsAny(authority, `\% `):
		err = badURL("url-host-invalid", "must not have a backslash, a space or percent-encoding in its host")
	}
	return scheme, authority, rest, err
}

func (p DestinationPolicy) checkTarget(target *whatwg.Url) error {
	host := hostOf(target)
	// Port is empty for a scheme's default, so our http and https addresses count as one.
	isUnderBase := host == p.ownHost && target.Port() == p.ownPort && strings.HasPrefix(folderOf(target), p.ownPath)
	if isUnderBase || p.isRegistered(host) {
		return ErrOwnAddress
	}
	address, isAddress := parseAddress(host)
	if !isAddress && !isDomainName(host) {
		return badURL("url-host-invalid", "has a host that is neither a domain name nor an IP address")
	}
	if len(host) > MaxHostBytes {
		return invalid("url-host-invalid", "url", "has a host of %d bytes; the limit is %d", len(host), MaxHostBytes)
	}
	isPrivate := isLocalName(host) || (isAddress && !IsPublic(address))
	if isPrivate && !p.allowPrivate {
		return badURL("url-private-address", "leads to a loopback, private or link-local address")
	}
	return nil
}

func hostOf(u *whatwg.Url) string { return strings.ToLower(strings.TrimSuffix(u.Hostname(), ".")) }

// folderOf gives the path as a server would route it, ending in a slash.
func folderOf(u *whatwg.Url) string {
	return strings.TrimSuffix(path.Clean("/"+unescape(u.Pathname())), "/") + "/"
}

func escapeSpacesAndNonASCII(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if c == ' ' || c >= utf8.RuneSelf {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func badURL(cause Cause, complaint string) *Refusal { return invalid(cause, "url", "%s", complaint) }

func tooLong(length int) *Refusal {
	return invalid("url-too-long", "url", "comes to %d bytes; the limit is %d", length, maxDestinationBytes)
}

package domain

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// A ShortURLReader finds the link that a person means, whether they give its code or paste its short URL.
// Everything that takes a link from a person uses it, so that another site's link is never taken for one of ours.
type ShortURLReader struct {
	base site
	// basePath is the path of the base URL, with no final slash.
	basePath string
}

// A site is a host and any unusual port, written in one way. The scheme is no part of it, since visits ignore that.
type site struct {
	host, port string
}

// NewShortURLReader reads the short URLs that begin with baseURL.
func NewShortURLReader(baseURL string) (ShortURLReader, error) {
	base, ok := parseWebURL(baseURL)
	if !ok {
		return ShortURLReader{}, errors.New("not an absolute http or https URL")
	}
	return ShortURLReader{base: siteOf(base), basePath: strings.TrimSuffix(base.Pathname(), "/")}, nil
}

var (
	errNotAShortURL = InvalidValue("link", "must be a short link of this service, or its code")
	// urlStart matches the start of a URL that has its scheme, or at least the two slashes after it.
	urlStart = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+-]*:[/\\]|//)`)
)

// Read gives the code that a visit to the text would reach. It does not say whether that link exists.
// requestHost is the Host by which the person reached us. It is ours too, as an old domain that leads here is.
func (r ShortURLReader) Read(text, requestHost string) (Code, error) {
	if len(text) > maxDestinationBytes {
		return "", errNotAShortURL
	}
	text = strings.TrimLeftFunc(withoutInvisible(text), isOpening)
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		text = text[:end]
	}
	switch {
	case strings.HasPrefix(text, "//"):
		return r.readURL("https:"+text, requestHost)
	case urlStart.MatchString(text):
		return r.readURL(text, requestHost)
	}
	if code, err := codeAt(r.trimBasePath(unescape(text))); err == nil {
		return code, nil
	}
	if strings.HasPrefix(text, "/") || !strings.Contains(text, "/") {
		return "", errNotAShortURL
	}
	return r.readURL("https://"+text, requestHost)
}

func (r ShortURLReader) readURL(text, requestHost string) (Code, error) {
	address, ok := parseWebURL(text)
	if !ok {
		return "", errNotAShortURL
	}
	named, path := siteOf(address), unescape(address.Pathname())
	reached, ok := parseWebURL("http://" + requestHost)
	isOurs := named == r.base || (ok && named == siteOf(reached))
	// On a public host, what is outside the base path belongs to another application. A process's own address has no
	// other application, and serves visits with or without the base path.
	_, isAddress := parseAddress(named.host)
	inBasePath := strings.HasPrefix(path+"/", r.basePath+"/") || (isAddress && named != r.base)
	if !isOurs || !inBasePath {
		return "", invalid("link-not-ours", "link",
			"is not at %s. If it is another site's, deal with it there. "+
				"If it is an older address of this service, give only its code", r.prefix())
	}
	if path == r.basePath {
		return "", errNotAShortURL
	}
	return codeAt(r.trimBasePath(path))
}

// prefix gives what our short URLs begin with, after their scheme.
func (r ShortURLReader) prefix() string {
	if r.base.port == "" {
		return r.base.host + r.basePath
	}
	return r.base.host + ":" + r.base.port + r.basePath
}

func (r ShortURLReader) trimBasePath(path string) string {
	if rest, found := strings.CutPrefix(path, r.basePath+"/"); found {
		return "/" + rest
	}
	return path
}

func codeAt(path string) (Code, error) {
	code, _, ok := ParseVisitPath(path)
	if !ok {
		return "", errNotAShortURL
	}
	return code, nil
}

func parseWebURL(text string) (*whatwg.Url, bool) {
	address, err := whatwg.Parse(text)
	return address, err == nil && (address.Scheme() == "http" || address.Scheme() == "https")
}

func siteOf(address *whatwg.Url) site {
	found := site{host: hostOf(address), port: address.Port()}
	if found.port == "80" || found.port == "443" {
		found.port = ""
	}
	// People use the names of this machine in place of each other.
	ip, _ := parseAddress(found.host)
	if found.host == "localhost" || ip == netip.IPv6Loopback() {
		found.host = "127.0.0.1"
	}
	return found
}

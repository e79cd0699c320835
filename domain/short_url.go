package domain

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// ShortURLs knows the service's addresses: the base URL, and the short domains. It writes short URLs, and reads them.
type ShortURLs struct {
	// baseURL and basePath have no final slash.
	baseURL, basePath string
	scheme            string
	base              site
	baseHost          ShortHost
	domains           ShortDomains
}

// A site is a host and any unusual port, written in one way. The scheme is no part of it, since visits ignore that.
type site struct {
	host, port string
}

// NewShortURLs knows only the base URL, until it is given the short domains.
func NewShortURLs(baseURL string) (ShortURLs, error) {
	base, ok := parseWebURL(baseURL)
	if !ok {
		return ShortURLs{}, errors.New("not an absolute http or https URL")
	}
	return ShortURLs{
		baseURL:  strings.TrimSuffix(baseURL, "/"),
		basePath: strings.TrimSuffix(base.Pathname(), "/"),
		scheme:   base.Scheme(),
		base:     siteOf(base),
		baseHost: ShortHost(base.Host()),
	}, nil
}

// With gives the addresses as they are with these short domains.
func (u ShortURLs) With(domains ShortDomains) ShortURLs {
	u.domains = domains
	return u
}

// BaseHost is the host of the base URL.
func (u ShortURLs) BaseHost() Domain { return u.baseHost.Name() }

// CheckBase refuses a base URL whose host is registered for another short domain than the default one. Each short URL
// of the default domain would then lead to that domain's link.
func (u ShortURLs) CheckBase() error {
	if holder, isRegistered := u.domains.WithHost(u.BaseHost()); isRegistered && holder.Name != DefaultShortDomain {
		return fmt.Errorf("its host %s belongs to the short domain %s", u.BaseHost(), holder.Name)
	}
	return nil
}

// ShortDomains lists them all: the default one, and then the others from the oldest.
func (u ShortURLs) ShortDomains() []ShortDomain {
	list := []ShortDomain{u.Default()}
	for _, recorded := range u.domains.List {
		if recorded.Name != DefaultShortDomain {
			list = append(list, u.completed(recorded))
		}
	}
	return list
}

// Default gives the default short domain. Its first host is that of the base URL.
func (u ShortURLs) Default() ShortDomain {
	found, _ := u.Named(DefaultShortDomain)
	return found
}

// Named gives a short domain, if there is one of that name.
func (u ShortURLs) Named(name ShortDomainName) (ShortDomain, bool) {
	recorded, exists := u.domains.Named(name)
	return u.completed(recorded), exists
}

// completed adds to a short domain's recorded settings what follows from the base URL.
func (u ShortURLs) completed(d ShortDomain) ShortDomain {
	d.basePath = u.basePath
	if d.Name == DefaultShortDomain {
		others := slices.DeleteFunc(slices.Clone(d.Hosts), func(h ShortHost) bool { return h.Name() == u.BaseHost() })
		d.Hosts = append([]ShortHost{u.baseHost}, others...)
	}
	return d
}

// withHost gives the short domain that a host is known to belong to.
func (u ShortURLs) withHost(host Domain) (ShortDomain, bool) {
	if recorded, isRegistered := u.domains.WithHost(host); isRegistered {
		return u.completed(recorded), true
	}
	return u.Default(), host == u.BaseHost()
}

// AtHost gives the short domain that a visit to a host reaches. The host may be as a person wrote it, and have a port.
func (u ShortURLs) AtHost(text string) ShortDomain {
	found, _ := u.withHost(typedHost(text))
	return found
}

func typedHost(text string) Domain {
	return Domain(Destination("http://" + strings.TrimSpace(text) + "/").Host())
}

// Find gives the short domain that the field shortDomain means, by its name or by a host. Empty means the default one.
func (u ShortURLs) Find(text string) (ShortDomain, error) {
	if text == "" {
		return u.Default(), nil
	}
	if named, exists := u.Named(ShortDomainName(text)); exists {
		return named, nil
	}
	if found, isOurs := u.withHost(typedHost(text)); isOurs && !strings.ContainsAny(text, `/\@?#`) {
		return found, nil
	}
	return ShortDomain{}, invalid("short-domain-unknown", "shortDomain",
		"must be the name or a host of a short domain, and %.100q is neither", text)
}

// Of gives a link's short URL, in ASCII. It is empty if the link's short domain is not known.
func (u ShortURLs) Of(code Code) string {
	prefix := u.Prefix(code.ShortDomain())
	if prefix == "" {
		return ""
	}
	return prefix + code.Path().Escaped()
}

// Label gives a link's short URL as people write it: with no scheme, and its path unescaped.
// It is the link's code if its short domain is not known.
func (u ShortURLs) Label(code Code) string {
	_, prefix, isKnown := strings.Cut(u.Prefix(code.ShortDomain()), "://")
	if !isKnown {
		return string(code)
	}
	return prefix + string(code.Path())
}

// Prefix gives what a short domain's URLs begin with, up to their slash. It is empty if there is no such domain.
func (u ShortURLs) Prefix(name ShortDomainName) string {
	if name == DefaultShortDomain {
		return u.baseURL + "/"
	}
	recorded, _ := u.domains.Named(name)
	if len(recorded.Hosts) == 0 {
		return ""
	}
	return u.scheme + "://" + string(recorded.Hosts[0]) + "/"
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

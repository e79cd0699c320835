package edge

import (
	"errors"
	"net/url"
	"strings"

	"linkledger/domain"
)

const placeholder = "{code}"

// A template is the address that the operator gave for purges.
type template string

// A place is where one PURGE goes. If host is set, it is the request's Host, while the address names the cache.
type place struct {
	address string
	host    domain.ShortHost
}

func (t template) filled(code domain.Code) (*url.URL, error) {
	address, err := url.Parse(strings.ReplaceAll(string(t), placeholder, string(code)))
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "" {
		return nil, errors.New("must be an absolute http or https URL")
	}
	return address, nil
}

// placesOf gives the requests that purge a link. An address with the placeholder finds the link by its code, so one is
// enough. Any other cache may hold it under each host of its short domain.
func (t template) placesOf(ours domain.ShortURLs, code domain.Code) ([]place, error) {
	address, err := t.filled(code)
	if err != nil {
		return nil, err
	}
	if strings.Contains(string(t), placeholder) {
		return []place{{address: address.String()}}, nil
	}
	on, _ := ours.Named(code.ShortDomain())
	var places []place
	hosts := on.Hosts
	if on.Name == domain.DefaultShortDomain {
		// The address itself stands for the base URL's host, which is the first.
		places = append(places, place{address: address.JoinPath(code.Path().Escaped()).String()})
		hosts = hosts[1:]
	} else if hasBasePath(address, ours) {
		address.Path = ""
	}
	for _, host := range hosts {
		places = append(places, place{address: address.JoinPath(code.Path().Escaped()).String(), host: host})
	}
	return places, nil
}

// hasBasePath reports whether an address has the path of the base URL, which other short domains' URLs lack.
func hasBasePath(address *url.URL, ours domain.ShortURLs) bool {
	base, err := url.Parse(ours.Prefix(domain.DefaultShortDomain))
	return err == nil && strings.Trim(base.Path, "/") == strings.Trim(address.Path, "/")
}

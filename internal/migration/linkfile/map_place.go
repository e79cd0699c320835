package linkfile

import (
	"strings"
	"unicode"

	"linkledger/domain"
	"linkledger/wire"
)

// registeredHosts gives the short domain of each host that the server knows.
type registeredHosts map[string]domain.ShortDomainName

func newRegisteredHosts(domains []wire.ShortDomain) registeredHosts {
	hosts := registeredHosts{}
	for _, short := range domains {
		for _, host := range short.Hosts {
			hosts[string(host.Name())] = short.Name
		}
	}
	return hosts
}

// place files a row under the short domain that it names, or else under that of its host.
// It leaves ShortDomain empty for the default one, which also gets the hosts that are not registered.
func (hosts registeredHosts) place(row *mappedRow) {
	host := row.domain
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		host = string(domain.Destination("http://" + host + "/").Host())
	}
	if row.ShortDomain == string(domain.DefaultShortDomain) {
		row.ShortDomain = ""
	}
	row.foreignHost = ""
	switch name, isRegistered := hosts[host]; {
	case row.ShortDomain != "":
	case !isRegistered:
		row.foreignHost = row.domain
	case name == domain.DefaultShortDomain:
		row.onDefaultDomain = true
	default:
		row.ShortDomain = string(name)
	}
}

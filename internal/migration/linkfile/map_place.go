package linkfile

import (
	"linkledger/domain"
	"linkledger/wire"
)

// registeredHosts are the short domains that the server knows.
type registeredHosts struct {
	byHost map[string]domain.ShortDomainName
	// names has all but the default one.
	names map[domain.ShortDomainName]bool
}

func newRegisteredHosts(domains []wire.ShortDomain) registeredHosts {
	hosts := registeredHosts{byHost: map[string]domain.ShortDomainName{}, names: map[domain.ShortDomainName]bool{}}
	for _, short := range domains {
		hosts.names[short.Name] = short.Name != domain.DefaultShortDomain
		for _, host := range short.Hosts {
			hosts.byHost[string(host.Name())] = short.Name
		}
	}
	return hosts
}

// place files a row under the short domain of its host, where its short URL is in print, or else under the one that
// it names.
// It leaves ShortDomain empty for the default one, which also gets the hosts that are not registered.
func (hosts registeredHosts) place(row *mappedRow) {
	host := inPunycode(row.domain)
	if printed := inPunycode(row.printedHost); hosts.byHost[host] == "" && !hosts.isDefaultOrUnknown(printed) {
		host = printed
	}
	if row.ShortDomain == string(domain.DefaultShortDomain) {
		row.ShortDomain = ""
	}
	row.foreignHost = ""
	switch name, isRegistered := hosts.byHost[host]; {
	case isRegistered && name != domain.DefaultShortDomain:
		row.ShortDomain = string(name)
	case isRegistered:
		row.ShortDomain = ""
		row.onDefaultDomain = true
	case row.ShortDomain != "":
	case hosts.names[domain.ShortDomainName(host)]:
		// A column of domains may have their names.
		row.ShortDomain = host
	default:
		row.foreignHost = row.domain
	}
}

func (hosts registeredHosts) isDefaultOrUnknown(host string) bool {
	return !hosts.names[hosts.byHost[host]]
}

func inPunycode(host string) string {
	if !isASCII(host) {
		return domain.Destination("http://" + host + "/").Host()
	}
	return host
}

package app

import (
	"errors"
	"net/url"
	"strings"
)

// checkStoreAddress refuses a URL in which a driver would take part of the password for something else, such as the
// host, and then quote it in an error. Once an address has passed, its driver's errors are safe to show.
func checkStoreAddress(address string) error {
	_, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		return nil
	}
	end := strings.IndexAny(rest+"/", "/?#")
	authority := rest[:end]
	at := strings.LastIndex(authority, "@")
	_, err := url.PathUnescape(authority[:at+1])
	passwordGoesOn := strings.Contains(authority, ":") && hasStrayAt(rest[end:])
	if err != nil || passwordGoesOn {
		return errors.New("the punctuation in its user name and password must be percent-encoded, such as %2F for /")
	}
	for host := range strings.SplitSeq(authority[at+1:], ",") {
		if host == "" && strings.Contains(authority[at+1:], ",") {
			return errors.New("its list of hosts has an empty entry; write it as host1:1234,host2:1234")
		}
		afterIPv6 := host[strings.LastIndex(host, "]")+1:]
		_, port, _ := strings.Cut(afterIPv6, ":")
		if strings.Trim(port, "0123456789") != "" {
			return errors.New("its port must be a number, as in user:password@host:1234, " +
				"and the punctuation in a password must be percent-encoded")
		}
	}
	return nil
}

// hasStrayAt reports whether what follows a URL's hosts has an @ anywhere but in the value of an option.
func hasStrayAt(afterHosts string) bool {
	beforeFragment, fragment, _ := strings.Cut(afterHosts, "#")
	path, query, _ := strings.Cut(beforeFragment, "?")
	for option := range strings.SplitSeq(query, "&") {
		if name, _, _ := strings.Cut(option, "="); strings.Contains(name, "@") {
			return true
		}
	}
	return strings.Contains(path+fragment, "@")
}

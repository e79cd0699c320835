package domain

import (
	"slices"
	"strings"
)

// A ShortDomainName is the permanent name of a short domain. It begins the codes of the domain's links.
type ShortDomainName string

// DefaultShortDomain is that of the base URL. Every host that is not registered reaches it.
const DefaultShortDomain ShortDomainName = "default"

const maxShortDomainNameLength = 32

// ParseShortDomainName checks the name of a short domain.
func ParseShortDomainName(text string) (ShortDomainName, error) {
	if name := ShortDomainName(text); name.isValid() {
		return name, nil
	}
	return "", invalid("invalid-value", "name",
		"must be 1 to %d of the letters a-z, digits and -", maxShortDomainNameLength)
}

func (n ShortDomainName) isValid() bool {
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789-"
	return n == DefaultShortDomain ||
		(n != "" && len(n) <= maxShortDomainNameLength && strings.Trim(string(n), alphabet) == "")
}

// A ShortDomain is a set of hosts that share one set of links.
type ShortDomain struct {
	Name ShortDomainName `json:"name"`
	// Hosts are never removed. Short URLs have the first, except that the default domain's have the base URL.
	Hosts []ShortHost `json:"hosts"`
	// IgnoreCase makes a visit that finds no link try its path in lower case. It is never switched off again.
	IgnoreCase  bool `json:"ignoreCase,omitempty"`
	WideAliases bool `json:"wideAliases,omitempty"`
	// RootRedirect is where a visit with no path is sent.
	RootRedirect Destination `json:"rootRedirect,omitempty"`
	// Accounts are the accounts and teams that may make links here. With none, everyone may.
	Accounts []OwnerID `json:"accounts,omitempty"`

	// basePath is set by ShortURLs, which knows the base URL.
	basePath string
}

// A Sought is what a visit looks for: the link Exact or, if that was never issued, the link Lower.
type Sought struct {
	// Lower is empty unless the short domain ignores case, and the path has a capital.
	Exact, Lower Code
}

// Seek gives the codes that a visit to a path may reach.
func (d ShortDomain) Seek(path Path) Sought {
	sought := Sought{Exact: NewCode(d.Name, path)}
	if d.IgnoreCase {
		if lower := path.lowered(); lower != path {
			sought.Lower = NewCode(d.Name, lower)
		}
	}
	return sought
}

// MayCreateOn refuses to make a link for an owner, on a short domain that lists neither that owner nor the caller.
func (c Caller) MayCreateOn(d ShortDomain, owner OwnerID) error {
	isListed := slices.Contains(d.Accounts, c.Account.Owner()) || slices.Contains(d.Accounts, owner)
	if len(d.Accounts) == 0 || isListed || c.Has(RoleAdmin) {
		return nil
	}
	return &Refusal{
		Kind:    Forbidden,
		Cause:   "short-domain-closed",
		Field:   "shortDomain",
		Message: "shortDomain " + string(d.Name) + " is only for the accounts and teams that an admin has listed",
	}
}

// CreatesOn reports whether the caller can make links on a short domain, for themselves or for a team of theirs.
func (c Caller) CreatesOn(d ShortDomain) bool {
	actsFor := func(owner OwnerID) bool { return c.ActsFor(owner, TeamEditor) }
	isAdmitted := c.MayCreateOn(d, c.Account.Owner()) == nil || slices.ContainsFunc(d.Accounts, actsFor)
	return c.MayCreate() == nil && isAdmitted
}

// ShortDomainAdded registers a short domain.
type ShortDomainAdded struct {
	ShortDomain
	Reason Reason `json:"reason,omitempty"`
}

// ShortDomainChanged replaces all the settings of a short domain.
type ShortDomainChanged struct {
	ShortDomain
	Reason Reason `json:"reason,omitempty"`
}

func (ShortDomainAdded) Type() EventType   { return "ShortDomainAdded" }
func (ShortDomainChanged) Type() EventType { return "ShortDomainChanged" }

// ShortDomains is the state of the one stream of short domains. It has the default domain only once that was changed,
// and never the base URL's host. ShortURLs adds those.
type ShortDomains struct {
	StreamEnd
	List []ShortDomain `json:"list"`
}

// Evolve applies a recorded event. It leaves the receiver's slices untouched.
func (s ShortDomains) Evolve(fact Fact) ShortDomains {
	switch e := fact.Event.(type) {
	case ShortDomainAdded:
		s.List = s.listWith(e.ShortDomain)
	case ShortDomainChanged:
		s.List = s.listWith(e.ShortDomain)
	}
	s.StreamEnd = endAfter(fact)
	return s
}

func (s ShortDomains) listWith(set ShortDomain) []ShortDomain {
	list := slices.Clone(s.List)
	i := slices.IndexFunc(list, func(d ShortDomain) bool { return d.Name == set.Name })
	if i < 0 {
		return append(list, set)
	}
	list[i] = set
	return list
}

// Named gives the recorded settings of a short domain. The default one always exists.
func (s ShortDomains) Named(name ShortDomainName) (ShortDomain, bool) {
	if found, isRecorded := find(s.List, func(d ShortDomain) bool { return d.Name == name }); isRecorded {
		return found, true
	}
	return ShortDomain{Name: name}, name == DefaultShortDomain
}

// WithHost gives the short domain for which a host is registered.
func (s ShortDomains) WithHost(host Domain) (ShortDomain, bool) {
	return find(s.List, func(d ShortDomain) bool { return d.hasHost(host) })
}

func (d ShortDomain) hasHost(host Domain) bool {
	return slices.ContainsFunc(d.Hosts, func(h ShortHost) bool { return h.Name() == host })
}

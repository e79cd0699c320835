package domain

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

const (
	maxShortDomains = 1000
	// maxShortHosts is for one short domain.
	maxShortHosts = 20
	// MaxShortDomainAccounts is how many accounts a short domain can be kept for.
	MaxShortDomainAccounts = 1000
)

// ErrShortDomainNotFound refuses a name that no short domain has.
var ErrShortDomainNotFound = &Refusal{
	Kind:    NotFound,
	Cause:   "short-domain-not-found",
	Message: "there is no such short domain",
}

// A ShortDomainEdit changes the settings that are not nil.
type ShortDomainEdit struct {
	Hosts        *[]ShortHost
	IgnoreCase   *bool
	WideAliases  *bool
	RootRedirect *Destination
	Accounts     *[]OwnerID
	Reason       Reason
}

func (e ShortDomainEdit) appliedTo(d ShortDomain) ShortDomain {
	setIfGiven(&d.Hosts, e.Hosts)
	setIfGiven(&d.IgnoreCase, e.IgnoreCase)
	setIfGiven(&d.WideAliases, e.WideAliases)
	setIfGiven(&d.RootRedirect, e.RootRedirect)
	setIfGiven(&d.Accounts, e.Accounts)
	// No hosts are stored as [], and no accounts are left out.
	d.Hosts = withNew([]ShortHost{}, d.Hosts...)
	d.Accounts = withNew(nil, d.Accounts...)
	return d
}

func setIfGiven[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

// AddShortDomain registers a short domain with the settings of an edit.
func (u ShortURLs) AddShortDomain(name ShortDomainName, edit ShortDomainEdit) ([]Event, error) {
	added := edit.appliedTo(ShortDomain{Name: name})
	_, isTaken := u.domains.Named(name)
	switch {
	case isTaken:
		return nil, &Refusal{
			Kind:    Conflict,
			Cause:   "short-domain-taken",
			Field:   "name",
			Message: "name " + string(name) + " is that of a short domain already",
		}
	case len(added.Hosts) == 0:
		return nil, required("hosts")
	case len(u.domains.List) >= maxShortDomains:
		return nil, invalid("too-long", "name", "would be one more than the limit of %d short domains", maxShortDomains)
	}
	return []Event{ShortDomainAdded{ShortDomain: added, Reason: edit.Reason}}, u.checkHosts(added)
}

// ChangeShortDomain records an edit, unless it changes nothing.
func (u ShortURLs) ChangeShortDomain(name ShortDomainName, edit ShortDomainEdit) ([]Event, error) {
	recorded, exists := u.domains.Named(name)
	if !exists {
		return nil, ErrShortDomainNotFound
	}
	before, after := ShortDomainEdit{}.appliedTo(recorded), edit.appliedTo(recorded)
	if name == DefaultShortDomain && !before.hasHost(u.BaseHost()) {
		// The base URL's host is a setting of the process, and is listed without being recorded.
		after.Hosts = slices.DeleteFunc(after.Hosts, func(h ShortHost) bool { return h.Name() == u.BaseHost() })
	}
	if reflect.DeepEqual(before, after) {
		return nil, nil
	}
	changed := ShortDomainChanged{ShortDomain: after, Reason: edit.Reason}
	return []Event{changed}, cmp.Or(after.checkKeeps(before), u.checkHosts(after))
}

// checkKeeps refuses a change after which a short URL that worked would not.
func (d ShortDomain) checkKeeps(before ShortDomain) error {
	if before.IgnoreCase && !d.IgnoreCase {
		return InvalidValue("ignoreCase", "cannot be switched off again, since links may be in print in any case")
	}
	for _, host := range before.Hosts {
		if !d.hasHost(host.Name()) {
			return invalid("invalid-value", "hosts", "must still hold %s: a host is never removed or moved", host)
		}
	}
	return nil
}

// checkHosts refuses a host that is listed twice, or that belongs to another short domain.
func (u ShortURLs) checkHosts(d ShortDomain) error {
	for i, host := range d.Hosts {
		if (ShortDomain{Hosts: d.Hosts[:i]}).hasHost(host.Name()) {
			return invalid("invalid-value", "hosts", "holds %s twice; visits ignore the port", host.Name())
		}
		if holder, isOurs := u.withHost(host.Name()); isOurs && holder.Name != d.Name {
			return &Refusal{
				Kind:    Conflict,
				Cause:   "host-taken",
				Field:   "hosts",
				Message: fmt.Sprintf("hosts holds %s, which belongs to the short domain %s", host.Name(), holder.Name),
			}
		}
	}
	return nil
}

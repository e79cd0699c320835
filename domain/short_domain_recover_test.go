package domain

import (
	"reflect"
	"slices"
	"testing"
)

func TestRecoveringAShortDomain(t *testing.T) {
	bolt := func(accounts []OwnerID, hosts ...ShortHost) ShortDomain {
		return ShortDomain{Name: "bolt", Hosts: hosts, Accounts: accounts}
	}
	plain, twoHosts := bolt(nil, "a.example"), bolt(nil, "a.example", "b.example")
	closed, wider := bolt([]OwnerID{"shop"}, "a.example"), bolt([]OwnerID{"shop", "zoo"}, "a.example")
	others := bolt([]OwnerID{"zoo"}, "a.example")
	rival := ShortDomain{Name: "rival", Hosts: []ShortHost{"b.example"}}
	anyCase := ShortDomain{Name: DefaultShortDomain, Hosts: []ShortHost{}, IgnoreCase: true}
	for name, c := range map[string]struct {
		log         []ShortDomain
		known, want ShortDomain
		remedies    []Remedy
	}{
		"unchanged":    {[]ShortDomain{plain}, plain, plain, nil},
		"lost":         {nil, closed, closed, []Remedy{RemedyBroughtBack}},
		"a host lost":  {[]ShortDomain{plain}, twoHosts, twoHosts, []Remedy{RemedyHostsRestored}},
		"a host taken": {[]ShortDomain{plain, rival}, twoHosts, plain, []Remedy{RemedyHostTaken}},
		"any case":     {nil, anyCase, anyCase, []Remedy{RemedyIgnoreCaseRestored}},
		"closed":       {[]ShortDomain{plain}, closed, closed, []Remedy{RemedyRestrictedAgain}},
		"narrowed":     {[]ShortDomain{wider}, closed, closed, []Remedy{RemedyRestrictedAgain}},
		"handed over":  {[]ShortDomain{others}, closed, closed, []Remedy{RemedyRestrictedAgain}},
		"widened":      {[]ShortDomain{closed}, wider, closed, []Remedy{RemedyChangesLost}},
		"opened":       {[]ShortDomain{closed}, plain, closed, []Remedy{RemedyChangesLost}},
	} {
		log := ShortDomains{List: c.log}
		repair := log.Recover(c.known)
		mended := stateAfter(log, repair.Events...)
		got, _ := mended.Named(c.known.Name)
		if !reflect.DeepEqual(got, c.want) || !slices.Equal(repair.Remedies, c.remedies) {
			t.Errorf("%s: it is %+v by %v, want %+v by %v", name, got, repair.Remedies, c.want, c.remedies)
		}
		if again := mended.Recover(c.known); len(again.Events) > 0 {
			t.Errorf("%s: a second recovery records %v", name, again.Events)
		}
	}
}

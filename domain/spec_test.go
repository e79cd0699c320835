package domain

import (
	"errors"
	"reflect"
	"testing"
	"time"
)

var (
	noon     = time.Date(2030, 3, 3, 12, 0, 0, 0, time.UTC)
	earlier  = noon.Add(-time.Hour)
	later    = noon.Add(time.Hour)
	owner    = Caller{Account: "owner", Roles: []Role{RoleOwner}}
	reviewer = Caller{Account: "reviewer", Roles: []Role{RoleReviewer}}
	admin    = Caller{Account: AdminAccount, Roles: []Role{RoleAdmin}}

	created  = LinkCreated{Code: "menu", Owner: owner.Account.Owner(), URL: "https://example.org/lunch", Title: "Lunch"}
	phishing = LinkBlocked{
		BlockID: "b1",
		Source:  SourceReviewer,
		By:      reviewer.Account,
		Ground:  GroundPolicy,
		Reason:  "phishing",
	}
	court = LinkBlocked{
		BlockID: "b2",
		Source:  SourceReviewer,
		By:      reviewer.Account,
		Ground:  GroundLaw,
		Reason:  "court order",
	}
	lapsed = LinkExpiryChanged{ExpiresAt: &earlier}
)

// given folds events, all recorded an hour before noon.
func given[S interface{ Evolve(Fact) S }](events ...Event) S {
	var state S
	for i, event := range events {
		state = state.Evolve(Fact{Event: event, Revision: Revision(i), At: earlier})
	}
	return state
}

// A spec is a history, a command and its outcome: events, nothing or a refusal.
type spec[S any] struct {
	given   []Event
	when    func(S) ([]Event, error)
	then    []Event
	refused error
}

func runSpecs[S interface{ Evolve(Fact) S }](t *testing.T, specs map[string]spec[S]) {
	t.Helper()
	for name, s := range specs {
		t.Run(name, func(t *testing.T) {
			events, err := s.when(given[S](s.given...))
			if !errors.Is(err, s.refused) || !reflect.DeepEqual(events, s.then) {
				t.Errorf("got %+v, %v; want %+v, %v", events, err, s.then, s.refused)
			}
		})
	}
}

func causeOf(err error) Cause {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Cause
	}
	return ""
}

package domain

import (
	"slices"
	"testing"
	"time"
)

func stateAfter[S interface{ Evolve(Fact) S }](state S, events ...Event) S {
	for _, event := range events {
		state = state.Evolve(Fact{Event: event, At: time.Unix(1, 0)})
	}
	return state
}

func TestRecoveringALinkClosesWhatWasClosedAndOpensNothing(t *testing.T) {
	created := LinkCreated{Code: "menu", Owner: "shop", URL: "https://example.org/lunch"}
	retaken := LinkCreated{Code: "menu", Owner: "thief", URL: "https://example.net/"}
	moved := LinkRetargeted{URL: "https://example.org/dinner"}
	block := LinkBlocked{BlockID: "b1", Ground: GroundLaw, Reason: "an order"}
	lift := LinkUnblocked{BlockIDs: []BlockID{"b1"}}
	soon := time.Unix(5, 0)
	for name, c := range map[string]struct {
		log, known []Event
		status     Status
		remedies   []Remedy
	}{
		"lost":             {nil, []Event{created}, StatusActive, []Remedy{RemedyBroughtBack}},
		"lost and blocked": {nil, []Event{created, block}, StatusBlocked, []Remedy{RemedyBroughtBack}},
		"lost and lifted":  {nil, []Event{created, block, lift}, StatusActive, []Remedy{RemedyBroughtBack}},
		"lost and purged":  {nil, []Event{created, LinkPurged{}}, StatusPurged, []Remedy{RemedyBroughtBack}},
		"blocked":          {[]Event{created}, []Event{created, block}, StatusBlocked, []Remedy{RemedyBlockedAgain}},
		"lifted since":     {[]Event{created, block, lift}, []Event{created, block}, StatusActive, nil},
		"lift lost": {
			[]Event{created, block}, []Event{created, block, lift}, StatusBlocked, []Remedy{RemedyChangesLost},
		},
		"moved": {
			[]Event{created}, []Event{created, moved}, StatusDisabled, []Remedy{RemedyDestinationDiffers},
		},
		"name taken again": {
			[]Event{retaken}, []Event{created, LinkPurged{}}, StatusDisabled, []Remedy{RemedyDestinationDiffers},
		},
		"deleted": {
			[]Event{created}, []Event{created, LinkDeleted{}}, StatusDeleted, []Remedy{RemedyClosedAgain},
		},
		"purged": {
			[]Event{created}, []Event{created, LinkPurged{}}, StatusPurged, []Remedy{RemedyClosedAgain},
		},
		"given an expiry": {
			[]Event{created}, []Event{created, LinkExpiryChanged{ExpiresAt: &soon}}, StatusExpired,
			[]Remedy{RemedyClosedAgain},
		},
	} {
		link, known := stateAfter(Link{}, c.log...), stateAfter(Link{}, c.known...)
		repair := link.Recover(known)
		mended := stateAfter(link, repair.Events...)
		if status := mended.Status(time.Unix(10, 0)); status != c.status || !slices.Equal(repair.Remedies, c.remedies) {
			t.Errorf("%s: it is %s by %v, want %s by %v", name, status, repair.Remedies, c.status, c.remedies)
		}
		if again := mended.Recover(known); len(again.Events) > 0 {
			t.Errorf("%s: a second recovery records %v", name, again.Events)
		}
	}
}

func TestRecoveringAnAccountTakesAwayWhatWasTakenAway(t *testing.T) {
	account := stateAfter(Account{},
		AccountCreated{AccountID: "staff", Profile: Profile{Roles: []Role{RoleAdmin}}}, KeyAdded{KeyID: "old"})
	known := stateAfter(account, KeyAdded{KeyID: "new"}, KeyRevoked{KeyID: "old"},
		AccountChanged{Profile: Profile{Roles: []Role{RoleOwner}}}, AccountSuspended{Reason: "spam"})
	repair := account.Recover(known)
	mended := stateAfter(account, repair.Events...)
	if _, works := mended.Key("old"); works || mended.Suspension == "" || !slices.Equal(mended.Roles, known.Roles) {
		t.Errorf("the account is %+v", mended)
	}
	if want := []Remedy{RemedyRestrictedAgain, RemedyKeysLost}; !slices.Equal(repair.Remedies, want) {
		t.Errorf("the remedies are %v, want %v", repair.Remedies, want)
	}
	if again := mended.Recover(known); len(again.Events) > 0 {
		t.Errorf("a second recovery records %v", again.Events)
	}
}

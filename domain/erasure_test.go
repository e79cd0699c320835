package domain

import (
	"slices"
	"testing"
	"time"
)

func TestARecoveryPutsBackHoldsAndErasuresOnce(t *testing.T) {
	at := time.Date(2030, 3, 3, 12, 0, 0, 0, time.UTC)
	after := func(link Link, events ...Event) Link {
		for _, event := range events {
			at = at.Add(time.Second)
			link = link.Evolve(Fact{Event: event, Revision: link.Revision + 1, At: at})
		}
		return link
	}
	logged := after(Link{Revision: -1}, LinkCreated{Code: "menu", Owner: "shop", URL: "https://example.org/"})
	purged := after(logged, LinkPurged{})
	for name, c := range map[string]struct {
		logged, known Link
		want          Remedy
	}{
		"hold":                     {logged, after(logged, LinkHeld{By: "rita"}), RemedyHeldAgain},
		"hold on a purged link":    {purged, after(purged, LinkHeld{By: "rita"}), RemedyHeldAgain},
		"hold on a lost link":      {Link{Revision: -1}, after(logged, LinkHeld{By: "rita"}), RemedyHeldAgain},
		"erasure":                  {logged, after(purged, LinkErased{}), RemedyErasedAgain},
		"erasure of a purged link": {purged, after(purged, LinkErased{}), RemedyErasedAgain},
		"erasure of the past":      {logged, after(logged, LinkErased{KeepCurrent: true}), RemedyErasedAgain},
	} {
		repair := c.logged.Recover(c.known)
		mended := after(c.logged, repair.Events...)
		isSame := len(mended.Holds) == len(c.known.Holds) && mended.Erasure.Exists() == c.known.Erasure.Exists() &&
			mended.IsErased() == c.known.IsErased() && mended.Purged == c.known.Purged
		if !isSame || !slices.Contains(repair.Remedies, c.want) {
			t.Errorf("%s: %v gives %+v", name, repair.Remedies, mended)
		}
		if again := mended.Recover(c.known); len(again.Events) > 0 {
			t.Errorf("%s: a second recovery records %+v", name, again.Events)
		}
	}

	held := after(logged, LinkDescribed{Title: "erased"}, LinkExternalIDChanged{ExternalID: "erased"},
		LinkFallbackChanged{URL: "https://example.org/erased"}, LinkHeld{By: "rita"})
	known := after(held, LinkReleased{PlacedBy: []AccountID{"rita"}}, LinkRetargeted{URL: "https://example.org/now"},
		LinkDescribed{Title: "now"}, LinkExternalIDChanged{}, LinkFallbackChanged{Removed: true},
		LinkErased{KeepCurrent: true})
	mended := after(held, held.Recover(known).Events...)
	if !mended.leadsAs(known) || mended.Title != "now" || mended.ExternalID != "" || len(mended.Holds) > 0 {
		t.Errorf("what was erased is current again: %+v", mended)
	}
	if !mended.Disabled {
		t.Error("a link whose destination was in doubt is open")
	}

	account := Account{}.Evolve(Fact{Event: AccountCreated{AccountID: "shop"}})
	repair := account.Recover(account.Evolve(Fact{Event: AccountHeld{By: "rita"}}))
	if len(repair.Events) != 1 || !slices.Equal(repair.Remedies, []Remedy{RemedyHeldAgain}) {
		t.Errorf("an account's lost hold gives %+v", repair)
	}
}

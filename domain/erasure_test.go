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
	isAccountHeld := false
	mend := func(link, known Link) (Link, Repair) {
		repair := link.Recover(known)
		link = after(link, repair.Events...)
		record := link.RecoverRecord(known, isAccountHeld)
		both := Repair{slices.Concat(repair.Events, record.Events), slices.Concat(repair.Remedies, record.Remedies)}
		return after(link, record.Events...), both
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
		mended, repair := mend(c.logged, c.known)
		isSame := len(mended.Holds) == len(c.known.Holds) && mended.Erasure.Exists() == c.known.Erasure.Exists() &&
			mended.IsErased() == c.known.IsErased() && mended.Purged == c.known.Purged
		if !isSame || !slices.Contains(repair.Remedies, c.want) {
			t.Errorf("%s: %v gives %+v", name, repair.Remedies, mended)
		}
		if _, again := mend(mended, c.known); len(again.Events) > 0 {
			t.Errorf("%s: a second recovery records %+v", name, again.Events)
		}
	}

	held := after(logged, LinkDescribed{Title: "erased"}, LinkExternalIDChanged{ExternalID: "erased"},
		LinkFallbackChanged{URL: "https://example.org/erased"}, LinkHeld{By: "rita"})
	known := after(held, LinkReleased{PlacedBy: []AccountID{"rita"}}, LinkRetargeted{URL: "https://example.org/now"},
		LinkDescribed{Title: "now"}, LinkExternalIDChanged{}, LinkFallbackChanged{Removed: true},
		LinkErased{KeepCurrent: true})
	mended, _ := mend(held, known)
	if !mended.leadsAs(known) || mended.Title != "now" || mended.ExternalID != "" || len(mended.Holds) > 0 {
		t.Errorf("what was erased is current again: %+v", mended)
	}
	if !mended.Disabled {
		t.Error("a link whose destination was in doubt is open")
	}

	// The log's destination may be one that the erasure kept, and that the hold is for.
	kept := after(logged, LinkErased{KeepCurrent: true}, LinkRetargeted{URL: "https://example.org/later"})
	for _, known := range []Link{after(kept, LinkHeld{By: "rita"}), kept, after(kept, LinkPurged{})} {
		isAccountHeld = len(known.Holds) == 0
		mended, repair := mend(logged, known)
		again, _ := mend(mended, known)
		if again.Erasure.Exists() || !slices.Contains(repair.Remedies, RemedyErasureLost) {
			t.Errorf("under a hold, %v gives %+v", repair.Remedies, again)
		}
	}

	account := Account{}.Evolve(Fact{Event: AccountCreated{AccountID: "shop"}})
	repair := account.Recover(account.Evolve(Fact{Event: AccountHeld{By: "rita"}}))
	if len(repair.Events) != 1 || !slices.Equal(repair.Remedies, []Remedy{RemedyHeldAgain}) {
		t.Errorf("an account's lost hold gives %+v", repair)
	}
}

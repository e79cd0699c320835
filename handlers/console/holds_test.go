package console_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestAHoldIsPlacedAndReleasedWhereverItIsShown(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	owner, reviewer, admin := s.signInAs("owner"), s.signInAs("reviewer"), s.signInAs("admin")
	for _, place := range []struct {
		by          visitor
		path, typed string
	}{
		{reviewer, "/links/menu", ""},
		{reviewer, "/links/purged", ""},
		{reviewer, "/reports/menu", ""},
		{reviewer, "/appeals/blocked.1", ""},
		{reviewer, "/holds", "&account=Shop"},
		{admin, "/accounts/" + s.owner.id, ""},
	} {
		v := place.by
		refused := v.fill(place.path, "hold", "action=hold&reason="+place.typed).send(http.StatusUnprocessableEntity)
		contains(t, refused.text, "Reason for the hold is required")
		hold := v.fill(place.path, "hold", "action=hold&reason=<b>Order"+place.typed)
		held := v.follow(hold.send(http.StatusSeeOther))
		contains(t, held.text, "is on hold", "&lt;b&gt;Order", "Placed by")
		contains(t, v.get(http.StatusOK, "/holds").text, "&lt;b&gt;Order")
		for _, path := range []string{"/links", "/links/menu", "/links/blocked", "/accounts/" + s.owner.id} {
			lacks(t, owner.get(http.StatusOK, path).text, ";Order", "Release hold")
		}
		released := v.follow(v.fill(place.path, "release", "action=release&reason=Over").send(http.StatusSeeOther))
		contains(t, released.text, "The hold is released.")
		contains(t, v.get(http.StatusOK, "/holds").text, "No holds")
	}
}

func TestAnOwnerIsToldThatAHeldLinkCannotBePurged(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	owner := s.signInAs("owner")
	purge := owner.fill("/links/deleted", "purge", "action=purge&confirm=deleted")
	s.admin.ok("POST /links/deleted/hold", object{"reason": "A court order"})
	for _, page := range []answer{purge.send(http.StatusConflict), owner.get(http.StatusOK, "/links/deleted")} {
		contains(t, page.text, "on hold", "cannot be purged")
		lacks(t, page.text, "A court order", "Purge link")
	}
}

func TestAReleaseFormEndsOnlyTheHoldThatItShowed(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	rita := s.account("Rita", "reviewer")
	admin := s.signInAs("admin")
	for _, on := range []string{"POST /links/menu", "POST /accounts/" + s.owner.id} {
		rita.ok(on+"/hold", object{"reason": "The first matter"})
		stale := admin.fill("/holds", "release", "action=release&reason=Over")
		rita.ok(on+"/release", object{"reason": "Over"})
		rita.ok(on+"/hold", object{"reason": "The second matter"})
		contains(t, stale.send(http.StatusPreconditionFailed).text, "changed after you opened", "The second matter")

		s.admin.ok(on+"/hold", object{"reason": "A third matter"})
		offered := strings.Count(s.signIn(rita.key).get(http.StatusOK, "/holds").text, "Release hold")
		if offered != 1 {
			t.Errorf("a reviewer is offered %d releases", offered)
		}
		refused := admin.fill("/holds", "release", "action=release&reason=").send(http.StatusUnprocessableEntity)
		if marked := strings.Count(refused.text, `aria-invalid="true"`); marked != 1 {
			t.Errorf("%d fields are marked as wrong", marked)
		}
		page := admin.follow(admin.fill("/holds", "release", "action=release&reason=Over").send(http.StatusSeeOther))
		contains(t, page.text, "another still stands", "A third matter")
		lacks(t, page.text, "The second matter")
		s.admin.ok(on+"/release", object{"reason": "Over"})
	}
}

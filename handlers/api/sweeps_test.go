package api_test

import (
	"net/http"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

func TestASweepStartsOnlyIfItIsNoLargerThanItsCallerAgreed(t *testing.T) {
	t.Parallel()
	s := newService(t)
	upTo := func(links int) object { return object{"domain": "example.org", "reason": "Spam", "maxLinks": links} }
	s.admin.create(object{"url": lunch})
	s.admin.create(object{"url": dinner})
	before := s.events()
	s.admin.expect(http.StatusUnprocessableEntity, "POST /sweeps", upTo(-1)).contains("maxLinks")
	s.admin.expect(http.StatusConflict, "POST /sweeps", upTo(0))
	s.admin.expect(http.StatusConflict, "POST /sweeps", upTo(1), "Idempotency-Key", "k").
		contains("sweep-grown", "from 1 to 2")
	if s.events() != before {
		t.Error("a refused sweep recorded something")
	}
	first := s.admin.expect(http.StatusCreated, "POST /sweeps", upTo(2), "Idempotency-Key", "k")
	s.admin.create(object{"url": lunch})
	s.admin.expect(http.StatusCreated, "POST /sweeps", upTo(2), "Idempotency-Key", "k").contains(first.text)
}

func TestASweepIsPartlyUndoneWhileItBlocksALinkOfTheReviewerWhoUndidIt(t *testing.T) {
	t.Parallel()
	s := newService(t)
	rita := s.account("Rita", domain.RoleOwner, domain.RoleReviewer)
	rita.create(object{"url": lunch, "alias": "menu"})
	start := object{"domain": "example.org", "reason": "Spam"}
	id := as[wire.Sweep](s.admin.expect(http.StatusCreated, "POST /sweeps", start)).ID
	path := "/sweeps/" + string(id)
	s.core.SettleSweep(id, "menu")
	rita.expect(http.StatusOK, "POST "+path+"/undo", object{"reason": "A mistake"})
	s.core.SettleSweep(id, "menu")
	for _, route := range []string{"GET " + path, "GET /sweeps"} {
		rita.expect(http.StatusOK, route, nil).contains(`"status":"partly-undone"`, `"stillBlocked":1`)
	}
	rita.expect(http.StatusOK, "POST "+path+"/undo", object{"reason": "A mistake"}).contains("partly-undone")

	s.admin.expect(http.StatusOK, "POST "+path+"/undo", object{"reason": "The rest"})
	s.core.SettleSweep(id, "menu")
	rita.expect(http.StatusOK, "GET "+path, nil).contains(`"status":"undone"`)
	rita.expect(http.StatusOK, "GET /links/menu", nil).contains(`"status":"active"`)
}

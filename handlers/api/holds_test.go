package api_test

import (
	"net/http"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

const courtOrder = "A court order"

func TestAnOwnerSeesThatALinkIsHeldButNeverWhy(t *testing.T) {
	t.Parallel()
	s := newService(t)
	// The owner is staff too, and so can reach every answer that has a hold in it.
	shop := s.account("Shop", domain.RoleOwner, domain.RoleReviewer, domain.RoleAuditor)
	rita := s.account("Rita", domain.RoleReviewer)
	shop.create(object{"url": lunch, "alias": "menu"})
	report := rita.idOf("POST /reports", object{"link": "menu", "reason": "Spam", "contact": "me"})
	why := object{"reason": courtOrder}
	rita.expect(http.StatusOK, "POST /links/menu/hold", why).contains(`"held":true`)
	rita.expect(http.StatusOK, "POST /accounts/"+shop.id+"/hold", why).contains(`"held":true`)

	shop.expect(http.StatusOK, "GET /links/menu", nil).contains(`"held":true`)
	shop.expect(http.StatusOK, "GET /accounts/me", nil).lacks("held")
	for _, path := range []string{
		"/links", "/links/menu", "/links/menu/history", "/links/menu/evidence", "/changes", "/holds", "/accounts",
		"/notices", "/audit/events", "/audit/log",
	} {
		shop.expect(http.StatusOK, "GET "+path, nil).lacks(courtOrder)
	}
	for _, refused := range []answer{
		shop.expect(http.StatusConflict, "POST /links/menu/purge", nil),
		rita.expect(http.StatusConflict, "DELETE /reports/"+report+"/contact", nil),
	} {
		refused.contains("link-held")
		refused.lacks(courtOrder)
	}

	holds := as[wire.List[wire.Hold]](rita.expect(http.StatusOK, "GET /holds", nil)).Items
	if len(holds) != 2 {
		t.Fatalf("the holds are %+v", holds)
	}
	by := domain.AccountID(rita.id)
	onLink := wire.Hold{Code: "menu", By: by, ByName: "Rita", At: holds[0].At, Reason: courtOrder}
	onAccount := wire.Hold{
		Account: domain.AccountID(shop.id), AccountName: "Shop", By: by, ByName: "Rita", At: holds[1].At,
		Reason: courtOrder,
	}
	if holds[0] != onLink || holds[1] != onAccount {
		t.Errorf("the holds are %+v", holds)
	}
	first := as[wire.List[wire.Hold]](rita.expect(http.StatusOK, "GET /holds?limit=1", nil))
	rita.expect(http.StatusOK, "GET /holds?cursor="+*first.NextCursor, nil).lacks("menu")
}

func TestAReleaseEndsOnlyTheHoldThatIsMeant(t *testing.T) {
	t.Parallel()
	s := newService(t)
	rita, sam := s.account("Rita", domain.RoleReviewer), s.account("Sam", domain.RoleReviewer)
	shop := s.account("Shop", domain.RoleOwner)
	shop.create(object{"url": lunch, "alias": "menu"})
	why := object{"reason": courtOrder}
	rita.expect(http.StatusPreconditionFailed, "POST /links/menu/hold", why, "If-Match", `"7"`)
	rita.expect(http.StatusPreconditionFailed, "POST /links/menu/release", why, "If-Match", `"7"`)
	for _, route := range []string{"POST /links/menu", "POST /accounts/" + shop.id} {
		hold, release := route+"/hold", route+"/release"
		rita.expect(http.StatusUnprocessableEntity, hold, nil).contains("required")
		rita.expect(http.StatusOK, hold, why, "Idempotency-Key", hold)
		rita.expect(http.StatusConflict, hold, object{"reason": "Another matter"}).contains("nothing-to-do")
		sam.expect(http.StatusForbidden, release, why).contains("others-hold")
		sam.expect(http.StatusOK, hold, why)
		s.admin.expect(http.StatusConflict, release, why).contains("hold-ambiguous", rita.id, sam.id)
		s.admin.expect(http.StatusUnprocessableEntity, release, object{"reason": "Over", "placedBy": ""})
		s.admin.expect(http.StatusOK, release, object{"reason": "Over", "placedBy": sam.id}).contains(`"held":true`)
		rita.expect(http.StatusOK, release, why, "Idempotency-Key", release).lacks(`"held":true`)

		rita.expect(http.StatusOK, hold, why, "Idempotency-Key", hold).lacks(`"held":true`)
		rita.expect(http.StatusOK, hold, why)
		rita.expect(http.StatusOK, release, why, "Idempotency-Key", release).contains(`"held":true`)
	}
}

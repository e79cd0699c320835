package api_test

import (
	"maps"
	"net/http"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

func TestAnActionWhoseReasonWouldBeLostNamesWhoWasFirst(t *testing.T) {
	t.Parallel()
	s := newService(t)
	rita, sam := s.account("Rita", domain.RoleReviewer), s.account("Sam", domain.RoleReviewer)
	shop := s.account("Shop", domain.RoleOwner)
	shop.create(object{"url": lunch, "alias": "menu"})
	account, why := "POST /accounts/"+shop.id, object{"reason": "Why not"}
	sam.expect(http.StatusOK, "POST /links/menu/unblock", why)
	sam.expect(http.StatusOK, account+"/reinstate", why)

	rita.expect(http.StatusOK, "POST /links/menu/block", why)
	sweep := as[wire.Sweep](rita.expect(http.StatusCreated, "POST /sweeps", object{"account": shop.id, "reason": "x"}))
	for _, action := range []struct {
		route  string
		fields object
		status int
	}{
		{"POST /links/menu/unblock", nil, http.StatusOK},
		{account + "/suspend", nil, http.StatusOK},
		{account + "/reinstate", nil, http.StatusOK},
		{"POST /sweeps/" + string(sweep.ID) + "/undo", nil, http.StatusOK},
		{"POST /rules", object{"domain": "bad.example"}, http.StatusCreated},
	} {
		because := func(reason string) object {
			body := object{"reason": reason}
			maps.Copy(body, action.fields)
			return body
		}
		first := rita.expect(action.status, action.route, because("The first"), "Idempotency-Key", action.route)
		before := s.events()
		refused := sam.expect(http.StatusConflict, action.route, because("The second"), "Idempotency-Key", "sam")
		refused.contains("nothing-to-do", "Rita ("+rita.id+")", "The first", "your reason was not recorded")
		rita.expect(http.StatusConflict, action.route, because("On second thoughts"))
		sam.expect(action.status, action.route, because("The first"))
		again := rita.expect(action.status, action.route, because("The first"), "Idempotency-Key", action.route)
		if again.text != first.text || s.events() != before {
			t.Errorf("%s: repeats added %d events; the key gave %s", action.route, s.events()-before, again.text)
		}
	}

	rule := as[wire.List[wire.Rule]](rita.expect(http.StatusOK, "GET /rules", nil)).Items[0]
	rita.expect(http.StatusOK, "DELETE /rules/"+string(rule.ID)+"?reason=Cleaned", nil)
	sam.expect(http.StatusNotFound, "DELETE /rules/"+string(rule.ID), nil).contains("rule-not-found", "Rita", "Cleaned")
}

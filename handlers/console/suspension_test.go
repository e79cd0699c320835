package console_test

import (
	"net/http"
	"testing"
)

func TestSuspendedStaffAreToldWhatHappened(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	for _, role := range []string{"reviewer", "auditor", "analyst"} {
		staff := s.account("Sam", role)
		v := s.signIn(staff.key)
		s.admin.expect(http.StatusOK, "POST /accounts/"+staff.id+"/suspend", object{"reason": "Left the team"})
		pages := []answer{
			v.follow(v.get(http.StatusSeeOther, "/")),
			v.get(http.StatusForbidden, "/reports"),
			v.get(http.StatusForbidden, "/stats"),
			v.post(http.StatusForbidden, "/rules", "form=rule&match=bad.example&reason=Spam"),
		}
		for _, page := range pages {
			contains(t, page.text, "Your account is suspended", "Left the team", role, ">Suspension</a>", "Sign out")
			lacks(t, page.text, "your links", "Go to the start")
		}
		contains(t, pages[3].text, "changed nothing")

		s.admin.expect(http.StatusOK, "POST /accounts/"+staff.id+"/reinstate", nil)
		start := v.get(http.StatusSeeOther, "/suspension").Header.Get("Location")
		if start != "/console/" {
			t.Errorf("once reinstated, the %s is led to %s", role, start)
		}
		lacks(t, v.follow(v.get(http.StatusSeeOther, "/")).text, "account is suspended", ">Suspension</a>")
	}
}

func TestSuspendedStaffWhoOwnLinksCanStillReachThem(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	staff := s.account("Sam", "owner", "reviewer")
	s.admin.expect(http.StatusOK, "POST /accounts/"+staff.id+"/suspend", object{"reason": "Under review"})
	v := s.signIn(staff.key)
	contains(t, v.follow(v.get(http.StatusSeeOther, "/")).text, "This account is suspended", "See why")
	contains(t, v.get(http.StatusForbidden, "/appeals").text, "Under review", "your links")
}

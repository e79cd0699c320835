package console_test

import (
	"net/http"
	"testing"

	"linkledger/domain"
)

func TestASweepThatHasGrownAsksAgainAndNoOwnerCanHoldItUp(t *testing.T) {
	t.Parallel()
	const dryRun, anyNumber = "/sweeps?kind=domain&target=example.org", `value="any-number"`
	s := newSite(t, "")
	v, owner := s.signIn(s.admin.key), s.account("Shop", "owner")
	owner.create(object{"url": lunch})
	lacks(t, v.get(http.StatusOK, dryRun).text, anyNumber)
	form := v.fill(dryRun, "sweep", "reason=My+words")
	for _, count := range []string{"2", "3"} {
		owner.create(object{"url": lunch})
		refused := form.send(http.StatusConflict)
		contains(t, refused.text, "has grown", "Block "+count+" links", "My words", anyNumber)
		form = v.formIn(refused, dryRun, "sweep")
		form.values.Set("reason", "My words")
	}
	lacks(t, s.admin.current("/sweeps").text, "My words")
	form.send(http.StatusSeeOther)

	owner.create(object{"url": lunch})
	form.values.Set("action", "any-number")
	contains(t, v.follow(form.send(http.StatusSeeOther)).text, "The sweep has started")
}

func TestALongDryRunLeadsToAllOfItsLinks(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	for range 11 {
		s.admin.create(object{"url": lunch})
	}
	s.admin.current("/links")
	dryRun := s.signIn(s.admin.key).get(http.StatusOK, "/sweeps?kind=domain&target=example.org")
	contains(t, dryRun.text, "it would block 11 links", "/links?domain=example.org", "See them all")
}

func TestASweepsPageOffersTheRestOfAnUndoToAnotherReviewer(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	rita := s.account("Rita", "owner", "reviewer")
	first, second := s.signIn(rita.key), s.signIn(s.account("Sam", "reviewer").key)
	rita.create(object{"url": lunch, "alias": "menu"})
	id := s.admin.make("/sweeps", object{"domain": "example.org", "reason": "Spam"})
	path := "/sweeps/" + id
	s.core.SettleSweep(domain.SweepID(id), "menu")
	late := second.fill(path, "undo", "reason=Late")
	first.fill(path, "undo", "reason=A+mistake").send(http.StatusSeeOther)
	contains(t, late.send(http.StatusConflict).text, "Rita", "A mistake", "your reason was not recorded")

	s.core.SettleSweep(domain.SweepID(id), "menu")
	own := first.get(http.StatusOK, path).text
	contains(t, own, "partly-undone", "still blocks")
	lacks(t, own, "Finish the undo")
	second.fill(path, "undo", "reason=The+rest").send(http.StatusSeeOther)
	s.core.SettleSweep(domain.SweepID(id), "menu")
	finished := first.get(http.StatusOK, path).text
	contains(t, finished, ">undone<", "A mistake", "The rest")
	lacks(t, finished, "still blocks", "Undo sweep")
}

func TestALateSuspensionOrRuleSaysWhoWasFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v, rita := s.signIn(s.admin.key), s.account("Rita", "reviewer")
	account := "/accounts/" + s.account("Shop", "owner").id
	forms := []openForm{
		v.fill(account, "suspension", "action=suspend&reason=Mine"),
		v.fill("/rules", "rule", "match=bad.example&reason=Mine"),
	}
	rita.expect(http.StatusOK, "POST "+account+"/suspend", object{"reason": "Hers"})
	rita.make("/rules", object{"domain": "bad.example", "reason": "Hers"})
	for _, form := range forms {
		contains(t, form.send(http.StatusConflict).text, "by Rita", "“Hers”", "your reason was not recorded")
	}
}

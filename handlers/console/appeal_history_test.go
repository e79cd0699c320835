package console_test

import (
	"net/http"
	"testing"
)

func TestAnAppealsPageShowsItsBlockBeforeAFloodOfChanges(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	owner := s.account("Shop", "owner")
	owner.create(object{"url": lunch, "alias": "menu"})
	s.admin.ok("POST /links/menu/block", object{"reason": "The reason for the block"})
	owner.make("/links/menu/appeals", object{"statement": "It is a menu"})
	s.core.Log.WriteEdits("menu", 1100)
	s.admin.expect(http.StatusOK, "POST /appeals/menu.1/decision", object{"outcome": "upheld"})
	page := s.signIn(s.admin.key).get(http.StatusOK, "/appeals/menu.1").text
	contains(t, page, "The reason for the block", "103 events left out")
}

func TestAnAppealFromAnOldPageDoesNotUseUpThatAgainstANewBlock(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	owner := s.account("Shop", "owner")
	owner.create(object{"url": lunch, "alias": "menu"})
	s.admin.ok("POST /links/menu/block", object{"reason": "Spam"})
	form := s.signIn(owner.key).fill("/links/menu", "appeal", "action=appeal&statement=It+is+not+spam")
	s.admin.ok("POST /links/menu/block", object{"reason": "A court order"})
	contains(t, form.send(http.StatusPreconditionFailed).text, "A court order", "It is not spam", "Send appeal")
	lacks(t, owner.history("menu"), "AppealFiled")
}

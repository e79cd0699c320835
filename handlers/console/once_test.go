package console_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestEveryFormTakesEffectOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	owner := s.account("Shop", "owner")
	account := "/accounts/" + owner.id
	owner.create(object{"url": lunch, "alias": "menu"})
	var sent []openForm
	var first []answer
	send := func(path, name, typed string) answer {
		t.Helper()
		before := s.requestedEvents()
		form := v.fill(path, name, typed)
		got := form.send(http.StatusSeeOther)
		if s.requestedEvents() == before {
			t.Errorf("%s %s recorded nothing", path, typed)
		}
		sent = append(sent, form)
		first = append(first, got)
		return got
	}
	report := func() string {
		id := s.report("menu", "Spam", "me@example.org")
		s.admin.current("/reports")
		return id
	}
	// Most of these are undone by a later one, so a repeat that acted would record something.
	send("/links", "create", "url="+dinner)
	send("/links/menu", "edit", "action=edit&title=One")
	send("/links/menu", "edit", "action=edit&title=")
	for _, action := range []string{"disable", "enable", "delete", "restore"} {
		send("/links/menu", "lifecycle", "action="+action)
	}
	send("/links/menu", "block", "action=block&reason=Spam")
	send("/links/menu", "unblock", "action=unblock&reason=No&block="+s.admin.ok("GET /links/menu", nil).Blocks[0].ID)
	send("/report", "report", "link=menu&reason=Spam")
	erase := v.fill("/reports/menu", "decide", "erase="+report())
	erase.send(http.StatusOK)
	erased := s.requestedEvents()
	lacks(t, erase.send(http.StatusOK).text, "me@example.org")
	if s.requestedEvents() != erased {
		t.Error("erasing a contact twice was recorded twice")
	}
	send("/reports/menu", "decide", "action=blocked&reason=Spam")
	send("/links/menu", "appeal", "action=appeal&statement=No")
	send("/appeals/menu.1", "decide", "action=upheld")
	last := report()
	send("/reports", "decide", "action=blocked&reason=Again&case=menu:"+last+"+"+last+"+1")
	send("/links/menu", "appeal", "action=appeal&statement=No")
	s.admin.current("/appeals")
	send("/appeals", "decide", "action=upheld&case=menu:menu.2")
	owner.create(object{"url": "https://swept.example/"})
	s.admin.current("/links")
	sweep := send("/sweeps?target=swept.example", "sweep", "reason=Spam").Header.Get("Location")
	send(strings.TrimPrefix(sweep, "/console"), "undo", "reason=No")
	send("/rules", "rule", "match=bad.example&reason=Spam")
	send("/rules", "remove", "")
	contains(t, v.follow(send("/accounts", "account", "name=New")).text, `id="new-key"`)
	send(account, "account", "action=edit&tier=gold")
	send(account, "account", "action=edit&tier=standard")
	contains(t, v.follow(send(account, "key", "action=add-key")).text, `id="new-key"`)
	send(account, "revoke", "action=revoke")
	send(account, "suspension", "action=suspend&reason=Spam")
	send(account, "suspension", "action=reinstate")
	for _, path := range []string{"/links/menu", account} {
		send(path, "hold", "action=hold&reason=Why")
		send(path, "release", "action=release&reason=Over")
	}
	send("/reports/"+last+"/erasure", "erase", "reason=Why")
	send("/links/menu/erasure", "erase", "reason=Why&confirm=menu")
	send("/links/menu", "edit", "action=edit&url="+dinner)
	send("/links", "create", "alias=gone&url="+dinner)
	send("/links/gone", "lifecycle", "action=delete")
	send("/links/gone", "purge", "action=purge&confirm=gone")

	before := s.requestedEvents()
	for i, form := range sent {
		again := form.send(http.StatusSeeOther)
		if to := again.Header.Get("Location"); to != first[i].Header.Get("Location") {
			t.Errorf("%s led to %s and then to %s", form.path, first[i].Header.Get("Location"), to)
		}
		shown := v.follow(again).text
		lacks(t, shown, `id="new-key"`)
		if form.values.Get("form") != "create" {
			contains(t, shown, "had been sent before")
		}
		if form.path == "/accounts" || form.values.Get("action") == "add-key" {
			contains(t, shown, "add another key")
		}
		if now := s.requestedEvents(); now != before {
			t.Errorf("repeating %s %v recorded %d events", form.path, form.values, now-before)
			before = now
		}
	}
	v.post(http.StatusUnprocessableEntity, "/report", "form=report&link=menu&reason=Spam&token=1")
}

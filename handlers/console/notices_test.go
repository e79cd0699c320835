package console_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestAReceiptShowsTheOutcomeAndNothingElse(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	reviewer := s.account("Rita", "reviewer")
	s.admin.create(object{"url": lunch, "alias": "menu"})
	other := s.report("menu", "another's words", "")
	v := visitor{site: s}
	v.fill("/report", "report", "link=menu&reason=x&category=rude").send(http.StatusUnprocessableEntity)
	form := v.fill("/report", "report", "link=menu&reason=my+own+words&category=spam&contact=me@example.net")
	sent := form.send(http.StatusSeeOther)
	contains(t, v.follow(sent).text, "Thank you.", "waiting for a reviewer", "spam")
	address := sent.Header.Get("Location")
	if again := form.send(http.StatusSeeOther).Header.Get("Location"); again != address {
		t.Errorf("sent again, the form led to %s and not %s", again, address)
	}

	path := strings.TrimPrefix(address, "/console")
	id, mac, _ := strings.Cut(strings.TrimPrefix(path, "/receipts/"), "-")
	decision := object{"outcome": "blocked", "all": true, "reason": "Fake shop", "note": "a private note"}
	reviewer.expect(http.StatusOK, "POST /reports/"+id+"/decision", decision)
	page := v.get(http.StatusOK, path)
	contains(t, page.text, "The link was blocked.", "Decided")
	lacks(t, page.text, "a private note", "Rita", reviewer.id, lunch, other, "own words", "me@example.net", mac)
	if policy := page.Header.Get("Referrer-Policy"); policy != "no-referrer" {
		t.Errorf("Referrer-Policy is %q", policy)
	}
	for _, token := range []string{id, id + "-", other + "-" + mac, id + "-" + mac[1:], id + "-" + mac + "0"} {
		v.get(http.StatusNotFound, "/receipts/"+token)
	}
	lacks(t, s.admin.current("/audit/log?limit=1000").text, mac)
}

func TestASuspendedOwnerReadsTheirOwnNotices(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	owner := s.account("Owner", "owner")
	owner.create(object{"url": lunch, "alias": "menu"})
	s.admin.create(object{"url": lunch, "alias": "theirs"})
	v := s.signIn(owner.key)
	contains(t, v.get(http.StatusOK, "/notices").text, "No notices")
	s.admin.ok("POST /links/theirs/block", object{"reason": "Another's reason"})
	s.admin.ok("POST /links/menu/block", object{"reason": "Fake shop", "note": "a private note", "ground": "law"})
	s.admin.expect(http.StatusOK, "POST /accounts/"+owner.id+"/suspend", object{"reason": "Spam"})
	appeal := owner.make("/links/menu/appeals", object{"statement": "It is real"})
	rejection := object{"outcome": "rejected", "reason": "Still fake"}
	s.admin.expect(http.StatusOK, "POST /appeals/"+appeal+"/decision", rejection)

	for _, text := range []string{v.get(http.StatusOK, "/notices").text, owner.current("/notices").text} {
		contains(t, text, "Your link menu was blocked", "Fake shop", "the law", "you can appeal", "Still fake")
		lacks(t, text, "a private note", "theirs")
	}
	type list struct {
		Items      []struct{ Kind string }
		NextCursor string
	}
	first := as[list](owner.current("/notices?limit=1"))
	second := as[list](owner.current("/notices?limit=1&cursor=" + first.NextCursor))
	if first.Items[0].Kind != "appeal-rejected" || second.Items[0].Kind != "blocked" || second.NextCursor != "" {
		t.Errorf("the pages are %+v and %+v", first, second)
	}
}

func TestAnEmailAddressIsForItsAccountAndAdminsAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	auditor := s.account("Auditor", "auditor", "reviewer")
	owner := s.account("Owner", "owner")
	path := "/accounts/" + owner.id
	opening := object{"name": "New", "roles": []string{"owner"}, "email": "new@example.net"}
	contains(t, s.admin.expect(http.StatusCreated, "POST /accounts", opening).text, "new@example.net")
	owner.expect(http.StatusForbidden, "PATCH "+path, object{"email": "stranger@example.net"})
	injected := object{"email": "a@example.net\r\nBcc: b@example.net"}
	s.admin.expect(http.StatusUnprocessableEntity, "PATCH "+path, injected)
	demotion := object{"email": "no@example.net", "roles": []string{"owner"}}
	s.admin.expect(http.StatusConflict, "PATCH /accounts/admin", demotion)
	for range 2 {
		s.admin.expect(http.StatusOK, "PATCH "+path, object{"email": "ada@example.net"})
	}
	contains(t, s.admin.expect(http.StatusOK, "PATCH "+path, object{"name": "Ada"}).text, "ada@example.net")
	contains(t, owner.current("/accounts/me").text, "ada@example.net")
	contains(t, s.admin.current("/accounts").text, "ada@example.net", "new@example.net")
	lacks(t, s.admin.current("/accounts").text, "no@example.net")
	log := s.admin.current("/audit/log?limit=1000").text
	lacks(t, log+auditor.current(path).text+auditor.current("/accounts").text, "@example.net")
	lacks(t, s.signIn(auditor.key).get(http.StatusOK, path).text, "@example.net")
	if changes := strings.Count(log, `"AccountEmailChanged"`); changes != 1 {
		t.Errorf("the log notes %d changes of the address", changes)
	}

	v := s.signIn(s.admin.key)
	stale := v.fill(path, "account", "action=edit&email=stale@example.net")
	saved := v.fill(path, "account", "action=edit&email=lovelace@example.net")
	contains(t, v.follow(saved.send(http.StatusSeeOther)).text, "<dd>lovelace@example.net</dd>")
	contains(t, stale.send(http.StatusPreconditionFailed).text, "was changed to “lovelace@example.net”")
	s.admin.expect(http.StatusOK, "PATCH "+path, object{"email": nil})
	saved.send(http.StatusSeeOther)
	contains(t, v.get(http.StatusOK, path).text, "<dd>None</dd>")
}

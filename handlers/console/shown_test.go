package console_test

import (
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"
)

func TestFormsNeitherRepeatNorOverwrite(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	form := "form=create&token=" + fieldOf(v.get(http.StatusOK, "/links"), "token") + "&url="
	var posts sync.WaitGroup
	for range 8 {
		posts.Go(func() { v.post(http.StatusSeeOther, "/links", form+lunch) })
	}
	posts.Wait()
	v.post(http.StatusSeeOther, "/links", form+dinner)
	if links := s.admin.links(); len(links) != 2 {
		t.Errorf("one form sent 8 times, and then changed, made %d links", len(links))
	}

	before := s.admin.create(
		object{"url": lunch, "alias": "menu", "tags": []string{"tea, green"}, "expiresAt": "2099-01-01T00:00:00.5Z"},
	)
	shown := v.get(http.StatusOK, "/links/menu")
	edit := url.Values{"form": {"edit"}, "action": {"edit"}, "title": {"Mine"}}
	untouched := []string{"url", "tags", "expiresAt", "shown-url", "shown-title", "shown-tags", "shown-expiresAt"}
	for _, name := range untouched {
		edit.Set(name, fieldOf(shown, name))
	}
	s.admin.ok("PATCH /links/menu", object{"title": "Theirs", "url": dinner})
	again := v.post(http.StatusPreconditionFailed, "/links/menu", edit.Encode())
	contains(t, again.text, "Title was changed to “Theirs”", `value="Mine"`)
	edit.Set("shown-title", fieldOf(again, "shown-title"))
	v.post(http.StatusSeeOther, "/links/menu", edit.Encode())
	after := s.admin.ok("GET /links/menu", nil)
	if after.Title != "Mine" || after.URL != dinner || len(after.Tags) != 1 ||
		!after.ExpiresAt.Equal(before.ExpiresAt) {
		t.Errorf("changing the title gave %+v", after)
	}
	skipped := form + lunch + "&zone=Europe/Berlin&expiresAt=2099-03-29T02:30"
	contains(t, v.post(http.StatusUnprocessableEntity, "/links", skipped).text, "the clocks skip")

	// A report that arrives while its case is being read is not dismissed with it.
	s.report("menu", "Read", "")
	read := fieldOf(v.get(http.StatusOK, "/reports/menu"), "reports")
	s.report("menu", "Unread", "")
	v.post(http.StatusSeeOther, "/reports/menu", "form=decide&action=dismissed&reports="+url.QueryEscape(read))
	contains(t, s.admin.current("/reports").text, "Unread")
}

func TestAnAccountFormDoesNotGiveBackARole(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	path := "/accounts/" + s.account("Sam", "admin", "owner").id
	expect := func(name string, roles ...string) {
		t.Helper()
		got := as[struct {
			Name  string
			Roles []string
		}](s.admin.expect(http.StatusOK, "GET "+path, nil))
		if got.Name != name || !slices.Equal(got.Roles, roles) {
			t.Errorf("the account is %+v, want %s with %v", got, name, roles)
		}
	}
	rename, promote := v.fill(path, "account", "action=edit&name=Samantha"), v.fill(path, "account", "action=edit")
	promote.values.Add("roles", "reviewer")
	s.admin.expect(http.StatusOK, "PATCH "+path, object{"roles": []string{"owner"}})

	rename.send(http.StatusSeeOther)
	expect("Samantha", "owner")
	refused := promote.send(http.StatusPreconditionFailed)
	contains(t, refused.text, "Roles were changed to “owner”")
	expect("Samantha", "owner")
	again := v.formIn(refused, path, "account")
	again.values.Set("action", "edit")
	again.send(http.StatusSeeOther)
	expect("Samantha", "owner", "reviewer")
}

func TestAFormActsOnlyOnWhatItShowed(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	owner := s.account("Shop", "owner")
	account := "/accounts/" + owner.id
	because := object{"reason": "Because"}
	owner.create(object{"url": lunch, "alias": "menu"})
	change := func(route string, body object) { s.admin.expect(http.StatusOK, route, body) }
	refused := func(form openForm, status int) {
		t.Helper()
		before := s.requestedEvents()
		contains(t, form.send(status).text, "changed after you opened this page")
		if s.requestedEvents() != before {
			t.Errorf("%s %v was recorded", form.path, form.values)
		}
	}

	id := s.report("menu", "Spam", "")
	s.admin.current("/reports")
	dismiss := v.fill("/reports/menu", "decide", "action=dismissed")
	batch := v.fill("/reports", "decide", "action=dismissed&case=menu:"+id+"+"+id+"+1")
	remove := v.fill("/links/menu", "lifecycle", "action=delete")
	block := v.fill("/links/menu", "block", "action=block&reason=Spam")
	change("PATCH /links/menu", object{"url": dinner})
	refused(dismiss, http.StatusPreconditionFailed)
	refused(batch, http.StatusConflict)
	refused(remove, http.StatusPreconditionFailed)
	refused(block, http.StatusPreconditionFailed)
	block.values.Set("anywhere", "yes")
	block.send(http.StatusSeeOther)

	appeal := v.fill("/links/menu", "appeal", "action=appeal&statement=No")
	change("POST /links/menu/block", because)
	refused(appeal, http.StatusPreconditionFailed)
	change("POST /links/menu/unblock", object{"reason": "No", "all": true})

	remove = v.fill("/links/menu", "lifecycle", "action=delete")
	change("PATCH /links/menu", object{"title": "Of no consequence"})
	remove.send(http.StatusSeeOther)
	purge := v.fill("/links/menu", "purge", "action=purge&confirm=menu")
	change("POST /links/menu/restore", nil)
	refused(purge, http.StatusPreconditionFailed)

	change("POST "+account+"/suspend", because)
	reinstate, addKey := v.fill(account, "suspension", "action=reinstate"), v.fill(account, "key", "action=add-key")
	change("POST "+account+"/reinstate", nil)
	change("POST "+account+"/suspend", object{"reason": "Something worse"})
	refused(reinstate, http.StatusPreconditionFailed)
	change("PATCH "+account, object{"roles": []string{"admin"}})
	refused(addKey, http.StatusPreconditionFailed)
}

func TestAnOldPageDoesNotRemoveARuleThatWasAddedAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	id := s.admin.make("/rules", object{"domain": "bad.example", "reason": "A false alarm"})
	remove := v.fill("/rules", "remove", "")
	s.admin.expect(http.StatusOK, "DELETE /rules/"+id, nil)
	s.admin.make("/rules", object{"domain": "bad.example", "reason": "A court order"})

	refused := remove.send(http.StatusPreconditionFailed)
	contains(t, refused.text, "changed after you opened this page", "A court order")
	v.formIn(refused, "/rules", "remove").send(http.StatusSeeOther)
	lacks(t, v.get(http.StatusOK, "/rules").text, "A court order")
}

func TestUnblockLiftsOnlyTheBlocksThatWereShownAndChosen(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.admin.create(object{"url": lunch, "alias": "menu"})
	s.admin.ok("POST /links/menu/block", object{"reason": "Phishing"})
	blocks := s.admin.ok("POST /links/menu/block", object{"reason": "Court order", "ground": "law"}).Blocks
	v := s.signIn(s.admin.key)
	both := blocks[0].ID + " " + blocks[1].ID
	contains(t, v.get(http.StatusOK, "/links/menu").text, `value="" selected>Choose`, "Law: Court order", both)
	unblock := func(status int, blocks string) {
		t.Helper()
		form := url.Values{"form": {"unblock"}, "action": {"unblock"}, "reason": {"No"}, "block": {blocks}}
		v.post(status, "/links/menu", form.Encode())
	}

	unblock(http.StatusConflict, "")
	s.admin.ok("POST /links/menu/block", object{"reason": "Made since"})
	unblock(http.StatusSeeOther, both)
	if left := s.admin.ok("GET /links/menu", nil).Blocks; len(left) != 1 || left[0].Reason != "Made since" {
		t.Errorf("the blocks left are %+v", left)
	}
}

package e2e

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	formsOnPage  = regexp.MustCompile(`(?s)<form[^>]*method="post".*?</form>`)
	inputsInForm = regexp.MustCompile(`<input [^>]*?name="([^"]*)"[^>]*? value="([^"]*)"[^>]*>`)
)

// An openForm is a form in a page that was loaded at some time, and may be sent at any later one.
type openForm struct {
	v      visitor
	path   string
	values url.Values
}

// formIn gives the first form of a name in a page, holding what a browser would send.
func (v visitor) formIn(page answer, path, name string) openForm {
	v.d.t.Helper()
	for _, source := range formsOnPage.FindAllString(page.text, -1) {
		values := url.Values{}
		for _, input := range inputsInForm.FindAllStringSubmatch(source, -1) {
			if !strings.Contains(input[0], `type="checkbox"`) || strings.Contains(input[0], " checked") {
				values.Add(input[1], html.UnescapeString(input[2]))
			}
		}
		if strings.Contains(source, `<input type="hidden" name="roles">`) {
			values.Add("roles", "")
		}
		if values.Get("form") == name {
			return openForm{v: v, path: path, values: values}
		}
	}
	v.d.t.Fatalf("%s has no form %s:\n%.3000s", path, name, page.text)
	return openForm{}
}

// fill loads a page, and types into one of its forms. What is typed is given as a query.
func (v visitor) fill(path, name, typed string) openForm {
	v.d.t.Helper()
	form := v.formIn(v.get(http.StatusOK, path), path, name)
	fields, err := url.ParseQuery(typed)
	if err != nil {
		v.d.t.Fatal(err)
	}
	for field, values := range fields {
		form.values[field] = values
	}
	return form
}

func (f openForm) send(status int) answer {
	f.v.d.t.Helper()
	return f.v.post(status, f.path, f.values.Encode())
}

// follow gives the page that a form led to, with its notice.
func (v visitor) follow(sent answer) answer {
	v.d.t.Helper()
	for _, cookie := range sent.Cookies() {
		v.cookie += "; " + cookie.Name + "=" + cookie.Value
	}
	return v.get(http.StatusOK, strings.TrimPrefix(sent.Header.Get("Location"), "/console"))
}

func TestEveryConsoleFormTakesEffectOnce(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	v, _ := d.signIn("/console", adminKey)
	owner := d.account("Shop", "owner")
	account := "/accounts/" + owner.id
	owner.create(object{"url": lunch, "alias": "menu"})
	var sent []openForm
	var first []answer
	send := func(path, name, typed string) answer {
		t.Helper()
		before := d.requestedEvents()
		form := v.fill(path, name, typed)
		got := form.send(http.StatusSeeOther)
		if d.requestedEvents() == before {
			t.Errorf("%s %s recorded nothing", path, typed)
		}
		sent, first = append(sent, form), append(first, got)
		return got
	}
	report := func() string {
		id := client{d: d}.make("/reports", object{"link": "menu", "reason": "Spam", "contact": "me@example.org"})
		d.admin.current("/reports")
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
	send("/links/menu", "unblock", "action=unblock&reason=No&block="+d.admin.ok("GET /links/menu", nil).Blocks[0].ID)
	send("/report", "report", "link=menu&reason=Spam")
	report()
	send("/reports/menu", "erase", "")
	send("/reports/menu", "decide", "action=blocked&reason=Spam")
	send("/links/menu", "appeal", "action=appeal&statement=No")
	send("/appeals/menu.1", "decide", "action=upheld")
	send("/reports", "decide", "action=blocked&reason=Again&case=menu:"+report())
	send("/links/menu", "appeal", "action=appeal&statement=No")
	d.admin.current("/appeals")
	send("/appeals", "decide", "action=upheld&case=menu:menu.2")
	owner.create(object{"url": "https://swept.example/"})
	d.admin.current("/links")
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
	send("/links", "create", "alias=gone&url="+dinner)
	send("/links/gone", "lifecycle", "action=delete")
	send("/links/gone", "purge", "action=purge&confirm=gone")

	before := d.requestedEvents()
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
		if now := d.requestedEvents(); now != before {
			t.Errorf("repeating %s %v recorded %d events", form.path, form.values, now-before)
			before = now
		}
	}
	v.post(http.StatusUnprocessableEntity, "/report", "form=report&link=menu&reason=Spam&token=1")
}

func TestAnAccountFormDoesNotGiveBackARole(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	v, _ := d.signIn("/console", adminKey)
	path := "/accounts/" + d.account("Sam", "admin", "owner").id
	expect := func(name string, roles ...string) {
		t.Helper()
		got := as[struct {
			Name  string
			Roles []string
		}](d.admin.expect(http.StatusOK, "GET "+path, nil))
		if got.Name != name || !slices.Equal(got.Roles, roles) {
			t.Errorf("the account is %+v, want %s with %v", got, name, roles)
		}
	}
	rename, promote := v.fill(path, "account", "action=edit&name=Samantha"), v.fill(path, "account", "action=edit")
	promote.values.Add("roles", "reviewer")
	d.admin.expect(http.StatusOK, "PATCH "+path, object{"roles": []string{"owner"}})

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

func TestAConsoleFormActsOnlyOnWhatItShowed(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	v, _ := d.signIn("/console", adminKey)
	owner := d.account("Shop", "owner")
	account, because := "/accounts/"+owner.id, object{"reason": "Because"}
	owner.create(object{"url": lunch, "alias": "menu"})
	change := func(route string, body object) { d.admin.expect(http.StatusOK, route, body) }
	refused := func(form openForm, status int) {
		t.Helper()
		before := d.requestedEvents()
		contains(t, form.send(status).text, "changed after you opened this page")
		if d.requestedEvents() != before {
			t.Errorf("%s %v was recorded", form.path, form.values)
		}
	}

	id := client{d: d}.make("/reports", object{"link": "menu", "reason": "Spam"})
	d.admin.current("/reports")
	dismiss := v.fill("/reports/menu", "decide", "action=dismissed")
	batch := v.fill("/reports", "decide", "action=dismissed&case=menu:"+id)
	remove := v.fill("/links/menu", "lifecycle", "action=delete")
	block := v.fill("/links/menu", "block", "action=block&reason=Spam")
	change("PATCH /links/menu", object{"url": dinner})
	refused(dismiss, http.StatusPreconditionFailed)
	refused(batch, http.StatusConflict)
	refused(remove, http.StatusPreconditionFailed)
	block.send(http.StatusSeeOther) // No change of the owner's holds up a takedown.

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
	d := embedded(t)
	v, _ := d.signIn("/console", adminKey)
	id := d.admin.make("/rules", object{"domain": "bad.example", "reason": "A false alarm"})
	remove := v.fill("/rules", "remove", "")
	d.admin.expect(http.StatusOK, "DELETE /rules/"+id, nil)
	d.admin.make("/rules", object{"domain": "bad.example", "reason": "A court order"})

	refused := remove.send(http.StatusPreconditionFailed)
	contains(t, refused.text, "changed after you opened this page", "A court order")
	v.formIn(refused, "/rules", "remove").send(http.StatusSeeOther)
	lacks(t, v.get(http.StatusOK, "/rules").text, "A court order")
}

package e2e

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
)

// A visitor is signed in to the console with no browser, so it has no script, and sees each redirect.
type visitor struct {
	d      *deployment
	root   string
	cookie string
}

func (d *deployment) signIn(root, key string) (visitor, *http.Cookie) {
	d.t.Helper()
	v := visitor{d: d, root: d.api.url + root}
	cookies := v.post(http.StatusSeeOther, "/sign-in", "form=sign-in&key="+key).Cookies()
	if len(cookies) != 1 {
		d.t.Fatalf("signing in set %d cookies", len(cookies))
	}
	v.cookie = cookies[0].Name + "=" + cookies[0].Value
	return v, cookies[0]
}

func (v visitor) send(method, path, form string, headers ...string) answer {
	v.d.t.Helper()
	header := http.Header{"Cookie": {v.cookie}, "Content-Type": {"application/x-www-form-urlencoded"}}
	for i := 0; i < len(headers); i += 2 {
		header.Set(headers[i], headers[i+1])
	}
	got := send(v.d.t, method, v.root+path, strings.NewReader(form), header)
	policy := got.Header.Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
		got.Header.Get("Cache-Control") != "no-store" {
		v.d.t.Errorf("%s has the headers %v", path, got.Header)
	}
	return got
}

func (v visitor) expect(status int, method, path, form string, headers ...string) answer {
	v.d.t.Helper()
	got := v.send(method, path, form, headers...)
	if got.StatusCode != status {
		v.d.t.Errorf("%s %s %.80s answered %d, want %d", method, path, form, got.StatusCode, status)
	}
	return got
}

func (v visitor) get(status int, path string) answer {
	v.d.t.Helper()
	return v.expect(status, http.MethodGet, path, "")
}

func (v visitor) post(status int, path, form string, headers ...string) answer {
	v.d.t.Helper()
	return v.expect(status, http.MethodPost, path, form, headers...)
}

// fieldOf gives what a page's first field of a name holds.
func fieldOf(page answer, name string) string {
	found := regexp.MustCompile(`name="` + name + `"[^>]* value="([^"]*)"`).FindStringSubmatch(page.text)
	if found == nil {
		page.t.Fatalf("there is no field %s in:\n%.2000s", name, page.text)
	}
	return html.UnescapeString(found[1])
}

func TestAConsoleSessionIsSealedAndEndsWithItsKey(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_BASE_URL="+baseURL+"/go")
	owner := d.account("Owner", "owner")
	if to := get(t, d.api.url+"/go/").Header.Get("Location"); to != "/go/console/" {
		t.Errorf("/ leads to %q", to)
	}
	v, cookie := d.signIn("/go/console", owner.key)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Path != "/go/console" ||
		strings.Contains(cookie.Value, owner.id) {
		t.Errorf("the cookie is %s", cookie)
	}
	for next, want := range map[string]string{"/links?q=a": "/links?q=a", "https://other.example/": "/", "/../../x": "/", "/%2E%2e/x": "/", `/\other.example`: "/"} {
		got := v.post(
			http.StatusSeeOther,
			"/sign-in?next="+url.QueryEscape(next),
			"form=sign-in&key="+owner.key,
			"Origin",
			baseURL,
		)
		if got.Header.Get("Location") != "/go/console"+want || !got.Cookies()[0].Secure {
			t.Errorf("signing in for %s over TLS gave %v", next, got.Header)
		}
	}
	for _, from := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.example"}, {"Origin", "null"}} {
		v.post(http.StatusForbidden, "/links", "form=create&url="+lunch, from...)
		v.post(http.StatusForbidden, "/sign-in", "form=sign-in&key="+adminKey, from...)
	}
	if links := owner.links(""); len(links) > 0 {
		t.Errorf("another site made %v", links)
	}
	visitor{d: d, root: v.root, cookie: cookie.Name + "=" + owner.key}.get(http.StatusSeeOther, "/links")
	if status := send(
		t, http.MethodGet, d.api.url+"/api/v1/links", nil, http.Header{"Cookie": {v.cookie}},
	).StatusCode; status != http.StatusUnauthorized {
		t.Errorf("the API answered the cookie with %d", status)
	}

	d.api.stop()
	d.startAPI()
	v.root = d.api.url + "/console" // as from a proxy that strips the base path
	contains(t, v.get(http.StatusOK, "/links").text, `href="/go/console/assets/console.css`)
	d.admin.expect(http.StatusOK, "DELETE /accounts/"+owner.id+"/keys/"+strings.Split(owner.key, "_")[2], nil)
	if to := v.get(http.StatusSeeOther, "/links").Header.Get("Location"); to != "/go/console/sign-in?next=%2Flinks" {
		t.Errorf("a revoked key leads to %q", to)
	}
	if kept := fieldOf(v.post(http.StatusUnauthorized, "/links", "form=create&url="+lunch), "url"); kept != lunch {
		t.Errorf("a form sent after that kept %q", kept)
	}
}

func TestTheConsoleKeepsToTheRoles(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	owner := d.account("Owner", "owner")
	owner.create(object{"url": lunch, "alias": "menu"})
	d.admin.ok("POST /links/menu/block", object{"reason": "Spam", "note": "a private note"})
	owner.make("/links/menu/appeals", object{"statement": "It is not"})
	report := client{d: d}.make("/reports", object{"link": "menu", "reason": "a reporter's words"})
	sweep := d.admin.make("/sweeps", object{"domain": "other.example", "reason": "Spam"})
	readers, reviewers := "owner reviewer auditor", "reviewer auditor"
	allowed := map[string]string{
		"/links":                     readers + " stranger",
		"/links/menu":                readers,
		"/links/menu/qr.svg":         readers,
		"/links/menu/past":           readers,
		"/links/menu/evidence":       readers,
		"/stats":                     "owner stranger auditor analyst",
		"/reports":                   reviewers,
		"/reports/menu":              reviewers,
		"/appeals":                   reviewers,
		"/appeals/menu.1":            reviewers,
		"/sweeps?target=example.org": reviewers,
		"/sweeps/" + sweep:           reviewers,
		"/rules":                     reviewers,
		"/audit":                     "auditor",
		"/accounts":                  "auditor",
		"/accounts/admin":            "auditor",
		"/status":                    "auditor",
	}
	// Each of these is for a reviewer, an admin, or the link's owner.
	forbidden := map[string]string{
		"/links/menu":                "action=delete",
		"/links/menu?":               "action=unblock&reason=x",
		"/reports/menu":              "action=dismissed&reports=" + report,
		"/reports":                   "action=dismissed&case=menu:" + report,
		"/appeals/menu.1":            "action=upheld",
		"/appeals":                   "action=upheld&case=menu:menu.1",
		"/sweeps?target=example.org": "reason=x",
		"/sweeps/" + sweep:           "reason=x",
		"/rules":                     "match=example.org&reason=x",
		"/accounts":                  "name=x&roles=admin",
		"/accounts/admin":            "action=add-key",
	}
	for name, role := range map[string]string{"owner": "", "stranger": "owner", "reviewer": "reviewer", "auditor": "auditor", "analyst": "analyst"} {
		account := owner
		if role != "" {
			account = d.account(name, role)
		}
		v, _ := d.signIn("/console", account.key)
		for path, who := range allowed {
			got := v.send(http.MethodGet, path, "")
			if refused := got.StatusCode == http.StatusForbidden ||
				got.StatusCode == http.StatusNotFound; strings.Contains(who, name) == refused ||
				!refused && got.StatusCode != http.StatusOK {
				t.Errorf("%s got %d from %s", name, got.StatusCode, path)
			}
			if !strings.Contains(reviewers, name) {
				lacks(t, got.text, "a private note", "reporter")
			}
		}
		for path, form := range forbidden {
			if name != "owner" && name != "reviewer" {
				if status := v.send(
					http.MethodPost, path, "form=any&"+form,
				).StatusCode; status != http.StatusForbidden &&
					status != http.StatusNotFound {
					t.Errorf("%s got %d from posting %s to %s", name, status, form, path)
				}
			}
		}
	}
	if events := typesOf(owner.history("menu")); events != "LinkCreated LinkBlocked AppealFiled" {
		t.Errorf("the link's history is %s", events)
	}
}

func TestConsoleFormsNeitherRepeatNorOverwrite(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_ROOT_REDIRECT="+dinner)
	d.visit("/", http.StatusFound, dinner)
	v, _ := d.signIn("/console", adminKey)
	form := "form=create&token=" + fieldOf(v.get(http.StatusOK, "/links"), "token") + "&url="
	together(8, func(int) answer { return v.post(http.StatusSeeOther, "/links", form+lunch) })
	v.post(http.StatusSeeOther, "/links", form+dinner)
	if links := d.admin.links(""); len(links) != 2 {
		t.Errorf("one form sent 8 times, and then changed, made %d links", len(links))
	}

	before := d.admin.create(
		object{"url": lunch, "alias": "menu", "tags": []string{"tea, green"}, "expiresAt": "2099-01-01T00:00:00.5Z"},
	)
	shown, edit := v.get(
		http.StatusOK, "/links/menu",
	), url.Values{
		"form":   {"edit"},
		"action": {"edit"},
		"title":  {"Mine"},
	}
	for _, name := range []string{"url", "tags", "expiresAt", "shown-url", "shown-title", "shown-tags", "shown-expiresAt"} {
		edit.Set(name, fieldOf(shown, name))
	}
	d.admin.ok("PATCH /links/menu", object{"title": "Theirs", "url": dinner})
	again := v.post(http.StatusPreconditionFailed, "/links/menu", edit.Encode())
	contains(t, again.text, "Title was changed to “Theirs”", `value="Mine"`)
	edit.Set("shown-title", fieldOf(again, "shown-title"))
	v.post(http.StatusSeeOther, "/links/menu", edit.Encode())
	if after := d.admin.ok(
		"GET /links/menu", nil,
	); after.Title != "Mine" || after.URL != dinner || len(after.Tags) != 1 ||
		!after.ExpiresAt.Equal(before.ExpiresAt) {
		t.Errorf("changing the title gave %+v", after)
	}
	contains(
		t,
		v.post(
			http.StatusUnprocessableEntity, "/links", form+lunch+"&zone=Europe/Berlin&expiresAt=2099-03-29T02:30",
		).text,
		"the clocks skip",
	)

	// A report that arrives while its case is being read is not dismissed with it.
	client{d: d}.make("/reports", object{"link": "menu", "reason": "Read"})
	read := fieldOf(v.get(http.StatusOK, "/reports/menu"), "reports")
	client{d: d}.make("/reports", object{"link": "menu", "reason": "Unread"})
	v.post(http.StatusSeeOther, "/reports/menu", "form=decide&action=dismissed&reports="+read)
	contains(t, d.admin.current("/reports").text, "Unread")
}

func TestTheConsoleOfAStackTellsOfAMissingWorkerAndKeepsAFormThroughAnOutage(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	v, _ := d.signIn("/console", adminKey)
	contains(t, get(t, d.redirects[0].url+"/console/").text, "not at this address")
	// Four projections and the click stream depend on a worker. The other parts stay current without one.
	const workerParts = 5
	awaitBehind := func(want int) {
		t.Helper()
		testlog.Eventually(t, "the worker's parts are in the expected state, and the rest are current", func() bool {
			status := v.get(http.StatusOK, "/status").text
			parts := strings.Count(status, `data-label="Lag"`)
			return parts >= workerParts && strings.Count(status, ">behind<") == want &&
				strings.Count(status, ">current<") == parts-want
		})
	}
	awaitBehind(0)
	d.worker.stop()
	d.visit("/"+d.admin.create(object{"url": lunch, "alias": "menu"}).Code, http.StatusFound, lunch)
	awaitBehind(workerParts)
	d.startWorker()
	awaitBehind(0)

	bringBack := d.store.takeDown()
	failed := v.post(
		http.StatusServiceUnavailable, "/links/menu", "form=lifecycle&action=disable&reason=Typed+with+care",
	)
	bringBack()
	if kept := fieldOf(failed, "reason"); kept != "Typed with care" {
		t.Errorf("the form kept %q", kept)
	}
}

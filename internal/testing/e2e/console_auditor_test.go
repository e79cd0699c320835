package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTheAuditorsJourneyInABrowser(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	owner := d.account(marked("owner"), "owner")
	owner.create(object{"url": lunch, "alias": "menu", "title": marked("title"), "tags": []string{marked("tag")}})
	// The form takes whole seconds, so one must pass between the events.
	created := owner.history("menu")[0].At
	between := created.Truncate(time.Second).Add(time.Second)
	time.Sleep(time.Until(between) + time.Millisecond)
	owner.ok("PATCH /links/menu", object{"url": dinner, "reason": marked("why")})
	d.admin.ok("POST /links/menu/block", object{"reason": marked("blocked"), "note": marked("note")})
	u := newUser(t, d.api.url)
	u.Zone("Asia/Kathmandu")
	kathmandu := time.FixedZone("", (5*60+45)*60)

	u.signIn(d.account("Auditor", "auditor").key)
	u.reads("LogStarted", marked("owner"), marked("title"), marked("tag"), marked("why"), marked("note"), "UTC+05:45")
	search := u.Within("#search")
	search.Fill("Link", markup)
	search.Fill("Actor", markup)
	search.Press("Search")
	u.refused(search, http.StatusUnprocessableEntity, "Link", markup, "must be a short link")
	search.Fill("Link", "menu")
	search.Press("Search")
	u.refused(search, http.StatusUnprocessableEntity, "Actor", markup, "present name of any account")
	search.Fill("Actor", marked("owner"))
	search.Fill("From", between.In(kathmandu).Format("2006-01-02T15:04:05"))
	search.Press("Search")
	u.Within("table").Shows("LinkRetargeted", dinner)
	u.Within("table").Lacks("LinkCreated", "LinkBlocked")

	replay := u.Within("#replay")
	replay.Fill("Short link", markup)
	replay.Fill("Time", created.In(kathmandu).Format("2006-01-02T15:04:05"))
	replay.Press("Show the link")
	u.refused(replay, http.StatusUnprocessableEntity, "Short link", markup, "must be a short link")
	replay.Fill("Short link", baseURL+"/menu")
	replay.Press("Show the link")
	u.reads("302 Found", lunch, marked("title"))
	u.Lacks(dinner, marked("blocked"))
	u.Fill("Time", "2001-01-01T00:00")
	u.Press("Show the link")
	u.reads("did not exist here yet")

	u.Press("See it now")
	u.reads(marked("blocked"), marked("note"))
	u.Lacks("Save changes", "Lift block", "Send appeal")
	evidence := filepath.Join(d.dir, "evidence.json")
	if err := os.WriteFile(evidence, u.Download("Download evidence"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.Press("Audit log")
	u.Click("How to verify")
	verified := d.run("audit", "verify", "--public-key", u.Within("#public-key").Text(), "--evidence", evidence)
	contains(t, verified, "LinkRetargeted", "LinkBlocked")
}

func TestTheAdminsJourneyInABrowser(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	u := newUser(t, d.api.url)
	u.signIn(adminKey)

	u.Press("Accounts")
	u.Fill("Name", marked("name"))
	u.Fill("Tier", markup)
	u.Tick("reviewer")
	u.Press("Create account")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Tier", markup, "lower-case")
	u.Fill("Tier", "")
	u.DoublePress("Create account")
	u.reads(marked("name"), "Copy the key now")
	first := client{d: d, key: strings.TrimSpace(u.Within("#new-key").Text())}
	contains(t, first.expect(http.StatusOK, "GET /accounts/me", nil).text, `"roles":["owner","reviewer"]`)
	if accounts := as[page[struct{}]](d.admin.current("/accounts")).Items; len(accounts) != 2 {
		t.Errorf("there are %d accounts after a double click, want 2", len(accounts))
	}

	u.Fill("Label of a new key", marked("label"))
	u.Press("Add key")
	second := client{d: d, key: strings.TrimSpace(u.Within("#new-key").Text())}
	second.expect(http.StatusOK, "GET /accounts/me", nil)
	u.Click("Revoke " + marked("label"))
	u.Press("Revoke for good")
	u.reads(marked("label"), "The key is revoked")
	u.Lacks(second.key)
	second.expect(http.StatusUnauthorized, "GET /accounts/me", nil)
	u.Fill("Reason", marked("suspended"))
	u.Press("Suspend account")
	u.reads(marked("suspended"))
	first.expect(http.StatusForbidden, "POST /links", object{"url": lunch})

	u.Press("Blocklist")
	u.reads("No rules yet")
	u.Fill("Domain or URL prefix", markup)
	u.Fill("Public reason", marked("rule"))
	u.Press("Add rule")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Domain or URL prefix", markup, "Domain or URL prefix ")
	u.Fill("Domain or URL prefix", "example.org/lunch")
	u.Press("Add rule")
	u.reads(marked("rule"), "https://example.org/lunch")
	d.admin.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": lunch})
	u.Press("Remove")
	d.admin.create(object{"url": lunch})

	u.Press("Links")
	u.Fill("Owner", markup)
	u.Press("Filter")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Owner", markup, "any account or team")

	u.Press("Import")
	u.Click("How to read it")
	for _, label := range []string{"Time zone", "Old domain", "Encoding", "Owner", "Columns"} {
		u.Fill(label, markup)
	}
	u.Press("Dry run")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "File", "", "is required")

	u.Press("Statistics")
	u.Fill("Link", markup)
	u.Press("Show statistics")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Link", markup, "must be a short link")
	u.Press("Times in UTC")
	u.Fill("Time zone", markup)
	u.Press("Change zone")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Time zone", markup, "IANA")
	u.Fill("Time zone", "Asia/Tokyo")
	u.Press("Change zone")
	u.Press("Status")
	u.reads("dashboard", "audit", "clicks", "JST")
}

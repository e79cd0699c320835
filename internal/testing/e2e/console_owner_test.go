package e2e

import (
	"bytes"
	"image/png"
	"net/http"
	"testing"
	"time"

	"linkledger/internal/testing/browser"
	"linkledger/internal/testing/testlog"
)

func TestTheOwnersJourneyInABrowser(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	owner := d.account(marked("name"), "owner")
	u := newUser(t, d.api.url)
	u.Zone("Asia/Tokyo")

	u.Open(d.api.url + "/")
	u.Fill("API key", markup)
	u.Press("Sign in")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "API key", "", "is not known")
	u.signIn(owner.key)
	u.reads(marked("name"), "No links yet", "Paste a URL", "Asia/Tokyo")

	create := u.Within("#create")
	create.Fill("Destination", "javascript:"+markup)
	create.Click("Alias, title, tags and expiry")
	create.Fill("Alias", markup)
	create.Fill("Title", marked("title"))
	create.Fill("Tags", marked("tag")+", menus")
	create.Fill("Expiry", "2001-01-01T09:00")
	create.Press("Shorten")
	u.refused(create, http.StatusUnprocessableEntity, "Destination", "javascript:"+markup, "http or https")
	u.refused(create, http.StatusUnprocessableEntity, "Alias", markup, "may hold only")
	contains(t, create.ErrorBeside("Expiry"), "Expiry is in the past")

	const path = `example.org/?q="><script>alert(1)</script>`
	create.Fill("Destination", path)
	create.Fill("Alias", "menu")
	create.Fill("Expiry", "2099-01-01T09:00")
	create.Press("Shorten")
	u.reads("We put https:// in front", "https://"+path, marked("title"), marked("tag"),
		"1 Jan 2099, 09:00 JST", "No clicks in this period")
	made := owner.ok("GET /links/menu", nil)
	wantExpiry := time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)
	if made.URL != "https://"+path || !made.ExpiresAt.Equal(wantExpiry) || len(made.Tags) != 2 {
		t.Errorf("the form made %+v", made)
	}
	u.Click("Copy link")
	if u.Clipboard() != baseURL+"/menu" {
		t.Errorf("the clipboard holds %q", u.Clipboard())
	}
	if _, err := png.Decode(bytes.NewReader(u.Download("PNG"))); err != nil {
		t.Errorf("the QR code: %v", err)
	}

	for _, referrer := range []string{"https://news.example/" + markup, markup} {
		send(t, http.MethodGet, d.api.url+"/menu", nil, http.Header{"Referer": {referrer}, "User-Agent": {desktop}})
	}
	testlog.Eventually(t, "the clicks are counted", func() bool {
		return as[struct{ Clicks int }](owner.expect(http.StatusOK, "GET /links/menu/stats", nil)).Clicks == 2
	})
	u.Press("7 days")
	u.Within("#clicks").Shows("2")
	u.reads("Referrers", "news.example", "Countries", "Devices", "Desktop")

	edit := u.Within("#edit")
	edit.Fill("Destination", "https://127.0.0.1/"+markup)
	edit.Fill("Title", marked("retitled"))
	edit.Fill("Tags", marked("new"))
	edit.Fill("Reason", marked("why"))
	edit.Press("Save changes")
	u.refused(edit, http.StatusUnprocessableEntity, "Destination", "https://127.0.0.1/"+markup, "loopback")
	edit.Fill("Destination", dinner)
	edit.Press("Save changes")
	u.reads("Your changes are saved", "Destination changed", marked("retitled"), marked("new"), marked("why"))
	d.visit("/menu", http.StatusFound, dinner)

	u.Within("#lifecycle").Fill("Reason", marked("off"))
	u.Press("Switch off")
	u.reads("Switched off", marked("off"))
	d.visit("/menu", http.StatusGone, "")
	u.Click("Purge it for good")
	u.Fill("Short link", markup)
	u.Press("Purge link")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Short link", markup, "must be menu")
	u.Press("Switch on")

	u.Press("Links")
	create.Fill("Destination", lunch)
	create.DoublePress("Shorten")
	u.Shows("Your link is ready")
	if links := owner.links(""); len(links) != 2 {
		t.Errorf("there are %d links after a double click, want 2", len(links))
	}

	u.Press("Links")
	filter := u.Within("#filter")
	for _, label := range []string{"Search", "Tag", "Domain"} {
		filter.Fill(label, markup)
	}
	filter.Press("Filter")
	u.refused(filter, http.StatusUnprocessableEntity, "Domain", markup, "Domain must")
	filter.Fill("Domain", "example.org")
	filter.Fill("Tag", marked("new"))
	filter.Choose("Status", "Active")
	filter.Press("Filter")
	u.reads(marked("retitled"), dinner)
	u.Lacks(lunch)

	d.admin.ok("POST /links/menu/block", object{"reason": marked("blocked"), "note": "for reviewers only"})
	u.Press("s.example/menu")
	u.reads("Why this link is blocked", marked("blocked"))
	u.Lacks("for reviewers only", "Save changes")
	u.Press("Send appeal")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Your appeal", "", "is required")
	u.Fill("Your appeal", marked("appeal"))
	u.Press("Send appeal")
	u.reads(marked("appeal"), "waiting for a reviewer")
	if count := u.linksTo("example.org"); count > 0 {
		t.Errorf("%d elements lead to the destination", count)
	}

	u.Press("Sign out")
	u.open("/links/menu")
	u.isAt("/sign-in")
}

func TestALinkCanBeMadeByKeyboardAlone(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	u := newUser(t, d.api.url)
	tabTo := func(label string) {
		t.Helper()
		for range 20 {
			u.Keys(browser.Tab)
			if u.Focused() == label {
				return
			}
		}
		t.Fatalf("Tab does not reach %s", label)
	}
	u.open("/")
	tabTo("API key")
	u.Keys(adminKey)
	u.PressEnter()
	tabTo("Skip to the content")
	u.Keys(browser.Enter)
	u.Keys(browser.Tab)
	if u.Focused() != "Destination" {
		t.Fatalf("skipping the navigation leads to %q", u.Focused())
	}
	u.Keys("ftp://example.org/")
	u.PressEnter()
	u.ExpectStatus(http.StatusUnprocessableEntity)
	if u.Focused() != "Destination" {
		t.Errorf("after an error the focus is on %q", u.Focused())
	}
	u.Fill("Destination", lunch)
	u.PressEnter()
	tabTo("Copy link")
	u.Keys(browser.Enter)
	u.Shows("Copied")
	if u.Clipboard() != d.admin.links("")[0].ShortURL {
		t.Errorf("the clipboard holds %q", u.Clipboard())
	}
}

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// fits expects the page to need no scrolling sideways.
func (u user) fits() {
	u.t.Helper()
	var excess int
	if u.Eval(`document.documentElement.scrollWidth - document.documentElement.clientWidth`, &excess); excess > 0 {
		u.t.Errorf("%s is %d pixels too wide", u.URL(), excess)
	}
}

// This is the one journey that follows a link's redirect, since only a browser can show that the password page's
// content security policy lets it through. The destination is the test's own server, on loopback.
func TestAGuardedLinkIsMadeAndVisitedOnAPhoneWithNoJavaScript(t *testing.T) {
	t.Parallel()
	destination := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,"><p>You have arrived.`)
	}))
	t.Cleanup(destination.Close)
	d := embedded(t, "LINKLEDGER_ALLOW_PRIVATE_DESTINATIONS=true")
	u := newUser(t, d.api.url)
	const phone = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) " +
		"Chrome/130.0.0.0 Mobile Safari/537.36"
	u.UserAgent(phone)
	u.DisableScripts()
	u.Resize(375, 740)
	u.signIn(adminKey)

	u.Press("Short domains")
	u.Fill("Name", "bolt")
	u.Fill("Hosts", "bolt.example")
	u.fits()
	u.Press("Add short domain")
	u.reads("The short domain is added", "https://bolt.example/")
	u.fits()

	u.open("/links")
	u.fits()
	create := u.Within("#create")
	create.Lacks("Visit limit")
	create.Fill("Destination", destination.URL+"/menu")
	create.Click("Alias, title, tags and expiry")
	create.Fill("Alias", "menu")
	create.Click("Start, limit, password and targets")
	create.Fill("Visit limit", "1")
	create.Fill("Password", "open sesame")
	create.Click("Add target 1")
	first, second := u.Within(`[data-target="1"]`), u.Within(`[data-target="2"]`)
	first.Fill("Language", "fr")
	first.Fill("URL", destination.URL+"/carte")
	create.Click("Add target 2")
	second.Choose("System", "iOS")
	second.Fill("Country", markup)
	second.Fill("URL", destination.URL+"/app")
	create.Press("Shorten")
	u.refused(second, http.StatusUnprocessableEntity, "Country", markup, "two letters")
	u.fits()
	second.Fill("Country", "DE")
	second.Fill("Move to place", "1")
	create.Fill("Password", "open sesame")
	create.Press("Shorten")

	now := u.Within("#now")
	now.Choose("System", "iOS")
	now.Choose("Country", "Germany")
	now.Press("Try as this visitor")
	now.Shows("on iOS, in Germany", "target 1, "+destination.URL+"/app", "Visits used: 0 of 1")
	u.fits()

	u.Open(d.api.url + "/menu")
	u.Fill("password", "wrong")
	u.Press("Open the link")
	u.ExpectStatus(http.StatusForbidden)
	u.Shows("That is not the link's password")
	u.fits()
	u.Fill("password", "open sesame")
	u.Press("Open the link")
	u.Shows("You have arrived.")

	u.Open(d.api.url + "/menu")
	u.ExpectStatus(http.StatusGone)
	u.Shows("This link is used up")
	u.fits()
	u.open("/links/menu")
	u.Shows("Visits used: 1 of 1")

	d.admin.create(object{"url": destination.URL, "alias": "soon", "startsAt": "2099-01-01T09:00:00Z"})
	u.Open(d.api.url + "/soon")
	u.ExpectStatus(http.StatusNotFound)
	u.Shows("This link is not open yet", "1 January 2099")
	u.fits()

	// A browser that calls itself headless is taken for a program, which gets no visit.
	d.admin.create(object{"url": destination.URL, "alias": "few", "maxVisits": 2})
	u.UserAgent("Mozilla/5.0 (X11; Linux x86_64) HeadlessChrome/130.0.0.0")
	u.Open(d.api.url + "/few")
	u.Shows("This link has a limited number of visits")
	u.fits()
	u.UserAgent(phone)
	u.Press("Open the link")
	u.Shows("You have arrived.")
}

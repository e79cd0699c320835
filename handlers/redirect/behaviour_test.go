package redirect_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/bcrypt"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

const (
	iPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) " +
		"Version/17.4 Mobile/15E148 Safari/604.1"
	android = "Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 (KHTML, like Gecko) " +
		"Chrome/124.0.0.0 Mobile Safari/537.36"
	windows = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:125.0) Gecko/20100101 Firefox/125.0"
	mac     = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:125.0) Gecko/20100101 Firefox/125.0"
	linux   = "Mozilla/5.0 (X11; Linux x86_64; rv:125.0) Gecko/20100101 Firefox/125.0"
	slack   = "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)"

	hidden = "https://hidden.example/page"
)

func as(agent string) http.Header { return http.Header{"User-Agent": {agent}} }

func (s *site) writeHidden(code domain.Code, events ...domain.Event) {
	created := testlog.Created(code)
	created.URL = hidden
	s.log.Write(code, append([]domain.Event{created}, events...)...)
}

// post sends a link's form, parsed as the router would have.
func (s *site) post(status int, path, agent, password string) *httptest.ResponseRecorder {
	s.t.Helper()
	request := httptest.NewRequestWithContext(s.t.Context(), http.MethodPost, path, nil)
	request.Header = as(agent)
	request.PostForm = url.Values{"password": {password}}
	return s.send(status, request)
}

func (s *site) leadsTo(want string, got *httptest.ResponseRecorder) {
	s.t.Helper()
	if location := got.Header().Get("Location"); location != want {
		s.t.Errorf("it leads to %q, want %q", location, want)
	}
}

func (s *site) hides(got *httptest.ResponseRecorder) {
	s.t.Helper()
	if answer := fmt.Sprint(got.Header(), got.Body); strings.Contains(answer, "hidden.example") {
		s.t.Errorf("the destination is in %s", answer)
	}
}

func protected(password string) domain.Event {
	hash := must(bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost))
	return domain.LinkPasswordChanged{HasPassword: true, Hash: domain.PasswordHash(hash)}
}

func TestEachHostReachesOnlyItsOwnLinks(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	bolt := domain.ShortDomain{Name: "bolt", Hosts: []domain.ShortHost{"bolt.example"}, IgnoreCase: true}
	s.log.WriteStream(eventstore.ShortDomainStream, domain.ShortDomainAdded{ShortDomain: bolt})
	s.domains.Observe(s.log.All(eventstore.Position{}))
	codes := map[string]domain.Code{
		"http://s.example/sale":                  "sale",
		"http://unregistered.example/sale":       "sale",
		"http://s.example/only":                  "only",
		"http://BOLT.example:443/sale":           "bolt~sale",
		"http://bolt.example/SALE":               "bolt~sale",
		"http://bolt.example/Sale":               "bolt~Sale",
		"http://bolt.example/Docs/Setup/":        "bolt~docs~2Fsetup",
		"http://s.example/%EB%A9%94%EB%89%B4%2E": "~~EB~A9~94~EB~89~B4",
	}
	written := map[domain.Code]bool{}
	for _, code := range codes {
		if !written[code] {
			s.writeHidden(code, domain.LinkRetargeted{URL: "https://to.example/" + domain.Destination(code)})
		}
		written[code] = true
	}
	for address, code := range codes {
		s.leadsTo("https://to.example/"+string(code), s.get(http.StatusFound, address))
	}
	preview := s.get(http.StatusOK, "http://bolt.example/docs/setup+").Body.String()
	for _, link := range []string{`"/docs/setup"`, `"https://s.example/console/report?link=bolt~docs~2Fsetup"`} {
		if !strings.Contains(preview, link) {
			t.Errorf("the preview lacks %s", link)
		}
	}
	for _, address := range []string{"bolt.example/only", "s.example/bolt~sale", "s.example/SALE"} {
		s.get(http.StatusNotFound, "http://"+address)
	}
}

func TestOnlyAPersonsVisitUsesALimit(t *testing.T) {
	t.Parallel()
	s := newSite(t, time.Minute)
	s.writeHidden("once", domain.LinkVisitLimitChanged{MaxVisits: new(2)})
	prefetch := as(iPhone)
	prefetch.Set("Sec-Purpose", "prefetch;prerender")
	s.hides(s.expect(http.StatusOK, http.MethodGet, "/once", as(slack)))
	s.hides(s.expect(http.StatusOK, http.MethodHead, "/once", as(iPhone)))
	s.hides(s.expect(http.StatusOK, http.MethodGet, "/once+", as(iPhone)))
	s.hides(s.expect(http.StatusOK, http.MethodGet, "/once", prefetch))

	first := s.expect(http.StatusFound, http.MethodGet, "/once", as(iPhone))
	s.leadsTo(hidden, first)
	s.leadsTo(hidden, s.post(http.StatusSeeOther, "/once+", "Lynx/2.9.0", ""))
	s.hides(s.expect(http.StatusGone, http.MethodGet, "/once", as(iPhone)))
	if caching := first.Header().Get("Cache-Control"); caching != "no-store" || len(s.clicks) != 2 {
		t.Errorf("it is cached as %q, with %d clicks", caching, len(s.clicks))
	}
}

func TestOnlyThePasswordRevealsADestination(t *testing.T) {
	t.Parallel()
	s := newSite(t, time.Minute)
	limit := domain.LinkVisitLimitChanged{MaxVisits: new(1)}
	s.writeHidden("safe", protected("sesame"), limit, domain.LinkForwardingChanged{ForwardQuery: true})
	s.writeHidden("other", protected("sesame"))
	for _, path := range []string{"/safe", "/safe+", "/safe?password=sesame"} {
		form := s.expect(http.StatusOK, http.MethodGet, path, as(iPhone))
		s.hides(form)
		if strings.Contains(form.Header().Get("Content-Security-Policy"), "form-action") {
			t.Error("the form's policy would stop its redirect")
		}
	}
	s.hides(s.post(http.StatusRequestURITooLong, "/safe?"+strings.Repeat("a&", 100), iPhone, "sesame"))
	s.hides(s.post(http.StatusForbidden, "/safe", iPhone, "Sesame"))
	s.leadsTo(hidden+"?a=1", s.post(http.StatusSeeOther, "/safe?a=1", iPhone, "sesame"))
	s.hides(s.post(http.StatusGone, "/safe", iPhone, "sesame"))

	s.hides(s.post(http.StatusForbidden, "/other", iPhone, ""))
	s.hides(s.post(http.StatusTooManyRequests, "/other", iPhone, "sesame"))
}

func TestABlockThatIsNotCachedYetBeatsTheRightPassword(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	s.writeHidden("safe", protected("sesame"))
	s.get(http.StatusOK, "/safe")
	s.log.Write("safe", testlog.Blocked())
	s.hides(s.post(http.StatusUnavailableForLegalReasons, "/safe", iPhone, "sesame"))
}

func TestALinkThatIsNotOpenYet(t *testing.T) {
	t.Parallel()
	s := newSite(t, time.Minute)
	start := domain.LinkStartChanged{StartsAt: new(domain.Instant(time.Now().Add(time.Hour)))}
	s.writeHidden("soon", start)
	s.writeHidden("teaser", start, domain.LinkFallbackChanged{URL: "https://example.org/teaser"})
	for range maxMisses + 1 {
		page := s.get(http.StatusNotFound, "/soon+")
		s.hides(page)
		if !strings.Contains(page.Body.String(), "not open yet") {
			t.Errorf("the page is %s", page.Body)
		}
	}
	fallback := s.get(http.StatusFound, "/teaser")
	s.leadsTo("https://example.org/teaser", fallback)
	s.hides(s.get(http.StatusOK, "/teaser+"))
	if caching := fallback.Header().Get("Cache-Control"); caching != "no-store" || len(s.clicks) != 0 {
		t.Errorf("the fallback is cached as %q, with %d clicks", caching, len(s.clicks))
	}
}

func TestTargetsGoByTheRequestsHeaders(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	changed := domain.LinkTargetsChanged{Conditions: []domain.Condition{{Language: "de", Device: domain.Mobile}}}
	changed.URLs = "https://to.example/de"
	for _, os := range domain.OperatingSystems() {
		changed.Conditions = append(changed.Conditions, domain.Condition{OS: os})
		changed.URLs += "\nhttps://to.example/" + domain.TargetURLs(os)
	}
	s.writeHidden("app", changed)
	systems := map[string]string{iPhone: "ios", android: "android", windows: "windows", mac: "macos", linux: "linux"}
	for agent, os := range systems {
		s.leadsTo("https://to.example/"+os, s.expect(http.StatusFound, http.MethodGet, "/app", as(agent)))
	}
	austrian := as(android)
	austrian.Set("Accept-Language", "de-AT,en;q=0.5")
	s.leadsTo("https://to.example/de", s.expect(http.StatusFound, http.MethodGet, "/app", austrian))
	s.leadsTo(hidden, s.expect(http.StatusFound, http.MethodGet, "/app", as(slack)))
	preview := s.get(http.StatusOK, "/app+").Body.String()
	for _, url := range changed.URLs.List() {
		if !strings.Contains(preview, string(url)) {
			t.Errorf("the preview lacks %s", url)
		}
	}
}

package redirect_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"linkledger/clicks"
	"linkledger/clicks/enrich"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers"
	"linkledger/handlers/pages"
	"linkledger/handlers/redirect"
	"linkledger/internal/limits"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/resolution"
	"linkledger/readmodels/shortdomains"
)

const (
	budget            = time.Hour
	maxMisses         = 3
	maxWrongPasswords = 2
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// enricher is shared, since making one is slow.
var enricher = sync.OnceValue(func() *enrich.Enricher { return must(enrich.New("")) })

// A site is the handler over a real log and resolver. It keeps what the handler tells its recorder and observer.
type site struct {
	t        *testing.T
	log      testlog.Log
	domains  *shortdomains.Table
	handler  http.Handler
	clicks   []clicks.Visit
	refused  refusals
	statuses []int
}

func (s *site) Record(visit clicks.Visit) { s.clicks = append(s.clicks, visit) }

// refusals are the statuses of the refused visits that were recorded.
type refusals []domain.Status

func (r *refusals) Record(visit clicks.Visit) { *r = append(*r, visit.Refused) }

func (s *site) Visit(_ resolution.Source, status int, _ time.Duration) {
	s.statuses = append(s.statuses, status)
}

func newSite(t *testing.T, edgeMaxAge time.Duration) *site {
	t.Helper()
	s := &site{t: t, log: testlog.New(t)}
	logger := slog.New(slog.DiscardHandler)
	resolver := resolution.New(resolution.Config{Log: s.log, Budget: budget, CacheBytes: 1 << 20})
	limiter := limits.New(nil, "", logger)
	s.domains = must(shortdomains.Load(t.Context(), s.log, must(domain.NewShortURLs("https://s.example")), budget))
	visits := redirect.New(redirect.Config{
		Resolver:     resolver,
		ShortDomains: s.domains,
		Describer:    enricher(),
		Guard: must(commands.NewVisits(commands.VisitsConfig{
			Store:    s.log,
			Log:      must(commands.StartLog(t.Context(), s.log)),
			Tries:    limiter.PasswordTries(limits.Rate{Count: maxWrongPasswords, Window: time.Hour}, limits.Rate{}),
			Appended: resolver.Invalidate,
		})),
		Observer:   s,
		Recorder:   s,
		Refusals:   &s.refused,
		Misses:     limiter.ByAddress("misses", limits.Rate{Count: maxMisses, Window: time.Hour}),
		EdgeMaxAge: edgeMaxAge,
		Pages:      pages.New(pages.Site{BaseURL: "https://s.example", Console: "/console"}),
		Logger:     logger,
		BaseURL:    "https://s.example",
	})
	s.handler = &handlers.Router{Visits: visits}
	return s
}

// expect makes a visit, and checks its status, and that the observer was told the same.
func (s *site) expect(status int, method, path string, header http.Header) *httptest.ResponseRecorder {
	s.t.Helper()
	request := httptest.NewRequestWithContext(s.t.Context(), method, path, nil)
	request.Header = header
	return s.send(status, request)
}

func (s *site) send(status int, request *http.Request) *httptest.ResponseRecorder {
	s.t.Helper()
	method, path := request.Method, request.URL
	got := httptest.NewRecorder()
	s.handler.ServeHTTP(got, request)
	if observed := s.statuses[len(s.statuses)-1]; got.Code != status || observed != status {
		s.t.Errorf("%s %s answered %d and was observed as %d, want %d", method, path, got.Code, observed, status)
	}
	return got
}

func (s *site) get(status int, path string) *httptest.ResponseRecorder {
	s.t.Helper()
	return s.expect(status, http.MethodGet, path, nil)
}

func expiring(code domain.Code, in time.Duration) domain.LinkCreated {
	created := testlog.Created(code)
	created.ExpiresAt = domain.Instant(time.Now().Add(in))
	return created
}

func permanent(created domain.LinkCreated) domain.LinkCreated {
	created.Permanent = true
	return created
}

func TestALinkThatIsNotActiveGivesNoDestination(t *testing.T) {
	t.Parallel()
	s := newSite(t, time.Minute)
	s.log.Write("off", testlog.Created("off"), domain.LinkDisabled{})
	s.log.Write("deleted", testlog.Created("deleted"), domain.LinkDeleted{})
	s.log.Write("expired", expiring("expired", -time.Second))
	s.log.Write("blocked", testlog.Created("blocked"), testlog.Blocked())
	for code, want := range map[string]struct {
		status int
		text   string
	}{
		"off":     {http.StatusGone, "is switched off"},
		"deleted": {http.StatusGone, "was removed"},
		"expired": {http.StatusGone, "has expired"},
		"blocked": {http.StatusUnavailableForLegalReasons, "phishing"},
		"unknown": {http.StatusNotFound, "no such link"},
	} {
		for _, path := range []string{"/" + code, "/" + code + "+"} {
			got := s.get(want.status, path)
			page := got.Body.String()
			if !strings.Contains(page, want.text) {
				t.Errorf("%s does not say %q", path, want.text)
			}
			if strings.Contains(page, "example.org") || strings.Contains(page, "a private note") {
				t.Errorf("%s shows too much:\n%s", path, page)
			}
			if got.Header().Get("Location") != "" || got.Header().Get("Cache-Control") != "no-store" {
				t.Errorf("%s has the headers %v", path, got.Header())
			}
		}
	}
	if len(s.clicks) > 0 {
		t.Errorf("these were counted: %+v", s.clicks)
	}
}

func TestOnlyAGetThatRedirectsIsAClick(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	s.log.Write("menu", testlog.Created("menu"))
	s.expect(http.StatusFound, http.MethodHead, "/menu", nil)
	preview := s.get(http.StatusOK, "/menu+").Body.String()
	if !strings.Contains(preview, "Continue to example.org<") ||
		!strings.Contains(preview, "https://example.org/menu") {
		t.Errorf("the preview is:\n%s", preview)
	}
	header := http.Header{"User-Agent": {strings.Repeat("x", 5000)}, "Referer": {"https://news.example/"}}
	got := s.expect(http.StatusFound, http.MethodGet, "/menu", header)
	if got.Header().Get("Location") != "https://example.org/menu" || got.Body.Len() > 0 {
		t.Errorf("the redirect is %v %q", got.Header(), got.Body)
	}
	if len(s.clicks) != 1 {
		t.Fatalf("%d clicks were counted, want 1", len(s.clicks))
	}
	click := s.clicks[0]
	if click.Code != "menu" || click.Referrer != "https://news.example/" || len(click.Agent.UserAgent) != 512 {
		t.Errorf("the click is %+v", click)
	}
}

func TestNoCacheKeepsARedirectPastItsExpiryOrTheBudget(t *testing.T) {
	t.Parallel()
	const (
		private = "private, must-revalidate, max-age=%d"
		shared  = "public, max-age=0, s-maxage=%d,"
	)
	for name, c := range map[string]struct {
		created    domain.LinkCreated
		edgeMaxAge time.Duration
		status     int
		format     string
		longest    time.Duration
	}{
		"browser, budget": {permanent(testlog.Created("a")), 0, 301, private, budget},
		"browser, expiry": {permanent(expiring("a", budget/4)), 0, 301, private, budget / 4},
		"edge, setting":   {testlog.Created("a"), time.Minute, 302, shared, time.Minute},
		"edge, budget":    {testlog.Created("a"), 10 * budget, 302, shared, budget - time.Second},
		"edge, expiry":    {expiring("a", budget/4), budget, 302, shared, budget/4 - time.Second},
	} {
		s := newSite(t, c.edgeMaxAge)
		s.log.Write("a", c.created)
		caching := s.get(c.status, "/a").Header().Get("Cache-Control")
		var seconds int64
		_, err := fmt.Sscanf(caching, c.format, &seconds)
		kept := time.Duration(seconds) * time.Second
		if err != nil || kept > c.longest || kept < c.longest/2 {
			t.Errorf("%s: Cache-Control is %q, want up to %s", name, caching, c.longest)
		}
	}
}

func TestAnAddressWithTooManyMissesGetsOnlyCachedLinks(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	s.log.Write("cached", testlog.Created("cached"))
	s.log.Write("cold", testlog.Created("cold"))
	s.get(http.StatusFound, "/cached")
	for i := range maxMisses {
		s.get(http.StatusNotFound, fmt.Sprint("/typo", i))
	}
	if s.get(http.StatusTooManyRequests, "/typo").Header().Get("Retry-After") == "" {
		t.Error("the refusal does not say when to come back")
	}
	s.get(http.StatusTooManyRequests, "/cold")
	s.get(http.StatusFound, "/cached")
}

func TestALogThatDoesNotAnswerGives503AndNever404(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	s.log.Write("menu", testlog.Created("menu"))
	if err := s.log.Close(); err != nil {
		t.Fatal(err)
	}
	s.get(http.StatusServiceUnavailable, "/menu")
	s.get(http.StatusServiceUnavailable, "/unknown")
}

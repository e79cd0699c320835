package cli_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"linkledger/clicks/enrich"
	"linkledger/handlers"
	"linkledger/handlers/admission"
	"linkledger/handlers/api"
	"linkledger/handlers/pages"
	"linkledger/handlers/redirect"
	"linkledger/handlers/visitor"
	"linkledger/internal/limits"
	"linkledger/internal/testing/core"
	"linkledger/queries"
	"linkledger/readmodels/resolution"
)

// A server is the real API and visits, over a new log. No job runs.
type server struct {
	*core.Core
	t       *testing.T
	handler http.Handler
	admin   user
}

var enricher = sync.OnceValue(func() *enrich.Enricher { return must(enrich.New("")) })

type noMetrics struct{}

func (noMetrics) Request(string, int, time.Duration)          {}
func (noMetrics) Visit(resolution.Source, int, time.Duration) {}

// freshVisits makes a handler for each visit.
type freshVisits func() *redirect.Handler

func (newHandler freshVisits) Answer(r *redirect.Request) redirect.Reply {
	return newHandler().Answer(r)
}

// newServer starts a server whose short URLs begin with core.BaseURL and then basePath.
func newServer(t *testing.T, basePath string) server {
	t.Helper()
	baseURL := core.BaseURL + basePath
	c := core.NewAt(t, baseURL)
	logger := slog.New(slog.DiscardHandler)
	limit := limits.New(nil, "", logger).ByAddress("all", limits.Rate{Count: 1000, Window: time.Hour})
	site := pages.New(pages.Site{})
	// Nothing follows the log here, so each visit gets a resolver with an empty cache.
	visits := func() *redirect.Handler {
		return redirect.New(redirect.Config{
			Resolver:     resolution.New(resolution.Config{Log: c.Log, Budget: time.Hour, CacheBytes: 1 << 20}),
			ShortDomains: c.QueriesConfig.ShortDomains,
			Describer:    enricher(),
			Observer:     noMetrics{},
			Misses:       limit,
			Pages:        site,
			Logger:       logger,
			BaseURL:      baseURL,
		})
	}
	router := &handlers.Router{
		API: api.New(api.Config{
			Commands: c.Commands,
			Queries:  queries.New(c.QueriesConfig),
			Gate:     admission.NewGate(c.Commands, visitor.Proxies{}, limit),
			Reports:  limit,
			BaseURL:  baseURL,
			Observer: noMetrics{},
			Logger:   logger,
		}),
		Visits:   freshVisits(visits),
		Ready:    func(context.Context) error { return nil },
		BasePath: basePath,
		Pages:    site,
	}
	return server{Core: c, t: t, handler: router, admin: stub(t, router.ServeHTTP).withKey(string(c.Admin.APIKey))}
}

// expectVisit checks the answer to a visit that no cache may keep.
func (s server) expectVisit(path string, status int, location string) {
	s.t.Helper()
	got := httptest.NewRecorder()
	s.handler.ServeHTTP(got, httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, path, nil))
	header := got.Header()
	if got.Code != status || header.Get("Location") != location || header.Get("Cache-Control") != "no-store" {
		s.t.Errorf("%s answered %d %v, want %d %q", path, got.Code, header, status, location)
	}
}

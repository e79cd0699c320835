package console_test

import (
	"context"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/handlers"
	"linkledger/handlers/admission"
	"linkledger/handlers/api"
	"linkledger/handlers/console"
	clients "linkledger/handlers/visitor"
	"linkledger/internal/limits"
	"linkledger/internal/testing/core"
	"linkledger/queries"
)

// A site is the console and the API over one core. Requests reach it with no network between.
type site struct {
	t       *testing.T
	core    *core.Core
	handler http.Handler
	admin   client
}

// newSite makes a site whose base URL is https://s.example and then basePath.
func newSite(t *testing.T, basePath string, gauges ...queries.Gauge) *site {
	t.Helper()
	return newSiteOver(t, core.NewAt(t, siteOrigin+basePath), basePath, gauges...)
}

const siteOrigin = "https://s.example"

func newSiteOver(t *testing.T, over *core.Core, basePath string, gauges ...queries.Gauge) *site {
	t.Helper()
	baseURL := siteOrigin + basePath
	s := &site{t: t, core: over}
	s.admin = client{site: s, id: string(s.core.Admin.Account), key: string(s.core.Admin.APIKey)}
	config := s.core.QueriesConfig
	config.Gauges = gauges
	reads := queries.New(config)
	logger := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	noLimit := limits.New(nil, "", logger).ByAddress("none", limits.Rate{})
	gate := admission.NewGate(s.core.Commands, clients.Proxies{}, noLimit)
	pages, err := console.New(console.Config{
		Commands: s.core.Commands, Queries: reads, Gate: gate, Reports: noLimit, BaseURL: baseURL,
		Observer: unobserved{}, Logger: logger,
		Reference: http.NotFoundHandler(),
		Secret:    []byte("a secret for the tests"),
	})
	if err != nil {
		t.Fatal(err)
	}
	s.handler = &handlers.Router{Console: pages, BasePath: basePath, API: api.New(api.Config{
		Commands: s.core.Commands, Queries: reads, Gate: gate, Reports: noLimit, BaseURL: baseURL,
		Observer: unobserved{}, Logger: logger,
	})}
	return s
}

type unobserved struct{}

func (unobserved) Request(string, int, time.Duration) {}

// requestedEvents counts the events that accounts and reporters have caused.
func (s *site) requestedEvents() int {
	s.t.Helper()
	type entry struct {
		Envelope struct{ Actor struct{ Kind, ID string } }
	}
	log := as[struct{ Items []entry }](s.admin.expect(http.StatusOK, "GET /audit/log?limit=1000", nil))
	if len(log.Items) == 1000 {
		s.t.Fatal("the log is longer than one page")
	}
	count := 0
	for _, item := range log.Items {
		if actor := item.Envelope.Actor; actor.Kind == "account" || actor.ID == "reports" {
			count++
		}
	}
	return count
}

func (s *site) takeLogDown() {
	s.t.Helper()
	if err := s.core.Log.Close(); err != nil {
		s.t.Fatal(err)
	}
}

func gauge(name string, reading queries.Reading, err error) queries.Gauge {
	read := func(context.Context) (queries.Reading, error) { return reading, err }
	return queries.Gauge{Name: name, Unit: "event", Read: read}
}

// click stores one click on a link, from Germany.
func (s *site) click(code domain.Code, owner domain.AccountID) {
	s.t.Helper()
	audience := clicks.Audience{Country: "DE", Device: clicks.TV}
	click := clicks.Click{ID: uuid.New(), Code: code, Owner: owner.Owner(), Time: time.Now(), Audience: audience}
	if _, err := s.core.Clicks.Add(s.t.Context(), []clicks.Click{click}); err != nil {
		s.t.Fatal(err)
	}
}

package api_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/handlers/admission"
	"linkledger/handlers/api"
	"linkledger/handlers/visitor"
	"linkledger/internal/limits"
	"linkledger/internal/testing/apispec"
	"linkledger/internal/testing/core"
)

const (
	lunch  = "https://example.org/lunch"
	dinner = "https://example.org/dinner"
)

// A service is the API over real commands and queries, on a loopback port.
type service struct {
	t      *testing.T
	core   *core.Core
	server *httptest.Server
	spec   *apispec.Spec
	admin  client
}

func newService(t *testing.T) *service {
	t.Helper()
	return newServiceOn(t, core.New(t))
}

func newServiceOn(t *testing.T, c *core.Core) *service {
	t.Helper()
	logger := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	noLimit := limits.New(nil, "", logger).ByAddress("none", limits.Rate{})
	server := httptest.NewServer(api.New(api.Config{
		Commands:         c.Commands,
		Queries:          c.Queries,
		ChangeSigningKey: c.Signer.ChangeKey,
		AcknowledgeBreak: func(ctx context.Context, key domain.APIKey, reason string) error {
			return c.Signer.Acknowledge(ctx, c.QueriesConfig.Prover, key, reason)
		},
		Gate:      admission.NewGate(c.Commands, visitor.Proxies{}, noLimit),
		Reports:   noLimit,
		Anonymous: noLimit,
		BaseURL:   core.BaseURL,
		Observer:  unobserved{},
		Logger:    logger,
	}))
	t.Cleanup(server.Close)
	s := &service{t: t, core: c, server: server}
	s.spec = apispec.Load(t, api.Document())
	s.admin = client{service: s, key: string(c.Admin.APIKey)}
	return s
}

type unobserved struct{}

func (unobserved) Request(string, int, time.Duration) {}

// account opens an account and gives a client with its key.
func (s *service) account(name string, roles ...domain.Role) client {
	s.t.Helper()
	account := s.core.NewAccount(name, roles...)
	return client{service: s, id: string(account.Account), key: string(account.APIKey)}
}

// events counts the events in the log.
func (s *service) events() int { return len(s.core.Log.All(eventstore.Position{})) }

// An answer is a response with its body read. Its status is 0 if none came.
type answer struct {
	*http.Response
	t    *testing.T
	text string
}

// send takes a method and a path, as in "GET /api/openapi.json". It may be called from any goroutine.
func (s *service) send(route, body string, header http.Header) answer {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.server.URL+path, strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	request.Header = header
	response, err := s.server.Client().Transport.RoundTrip(request)
	if err != nil {
		s.t.Errorf("%s: %v", route, err)
		return answer{Response: &http.Response{Request: request}, t: s.t}
	}
	defer response.Body.Close()
	return s.read(response)
}

func (s *service) read(response *http.Response) answer {
	s.t.Helper()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Error(err)
	}
	return answer{Response: response, t: s.t, text: string(text)}
}

// as decodes an answer.
func as[T any](a answer) T {
	a.t.Helper()
	var value T
	if err := json.Unmarshal([]byte(a.text), &value); err != nil {
		a.t.Errorf("%v in %.300s", err, a.text)
	}
	return value
}

func (a answer) contains(wanted ...string) {
	a.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(a.text, want) {
			a.t.Errorf("%q is missing from %.3000s", want, a.text)
		}
	}
}

func (a answer) lacks(unwanted ...string) {
	a.t.Helper()
	for _, text := range unwanted {
		if strings.Contains(a.text, text) {
			a.t.Errorf("%q is in %.3000s", text, a.text)
		}
	}
}

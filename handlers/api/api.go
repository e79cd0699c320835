// Package api serves the JSON API under /api. It only translates: rules and roles are for commands and queries to
// judge.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/mux"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/handlers/auth"
	"linkledger/handlers/problem"
	"linkledger/handlers/visitor"
	"linkledger/queries"
)

const (
	requestTimeout = 10 * time.Second
	bulkTimeout    = 45 * time.Second
)

// An Observer is told of every request that matched a route.
type Observer interface {
	Request(route string, status int, took time.Duration)
}

// Config is what the API needs.
type Config struct {
	Commands *commands.Service
	Queries  *queries.Service
	// AcknowledgeBreak lets signing go on after the log has stopped extending the last checkpoint.
	AcknowledgeBreak func(ctx context.Context, adminKey domain.APIKey, reason string) error
	// ChangeSigningKey has the log signed with the key named by use, or with a new one if that is empty.
	ChangeSigningKey func(
		ctx context.Context, adminKey domain.APIKey, use domain.PublicKey, reason string,
	) (domain.PublicKey, error)
	Gate     auth.Gate
	Reports  visitor.Limit
	BaseURL  string
	Observer Observer
	Logger   *slog.Logger
}

type server struct {
	Config
	lanes lanes
}

// A request is a call, with its caller unless the route is public.
type request struct {
	*http.Request
	writer http.ResponseWriter
	key    domain.APIKey
	caller domain.Caller
}

// New makes the handler of everything under /api.
func New(config Config) http.Handler {
	s := &server{Config: config, lanes: newLanes()}
	router := mux.NewRouter().SkipClean(true)
	router.Handle("/api/openapi.json", openAPI(config.BaseURL)).Methods("GET", "HEAD")
	for _, route := range s.routes() {
		router.Handle("/api/v1"+route.path, s.handle(route)).Methods(route.method)
	}
	router.NotFoundHandler = unmatched(router)
	router.MethodNotAllowedHandler = router.NotFoundHandler
	return router
}

func unmatched(router *mux.Router) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		allowed := slices.DeleteFunc([]string{"GET", "POST", "PATCH", "DELETE"}, func(method string) bool {
			var match mux.RouteMatch
			return !router.Match(&http.Request{Method: method, URL: r.URL}, &match) || match.MatchErr != nil
		})
		if len(allowed) == 0 {
			problem.New(http.StatusNotFound, "route-not-found", "", "there is no such route; /api/openapi.json lists them").
				Write(w)
			return
		}
		list := strings.Join(allowed, ", ")
		w.Header().Set("Allow", list)
		problem.New(http.StatusMethodNotAllowed, "method-not-allowed", "", "this route takes "+list).Write(w)
	}
}

func (s *server) handle(route route) http.HandlerFunc {
	name, timeout := route.method+" "+route.path, requestTimeout
	if route.bulk {
		timeout = bulkTimeout
	}
	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		req := request{Request: r, writer: w}
		answer, err := s.call(ctx, route, &req)
		if err != nil {
			failure := s.problemOf(ctx, name, err)
			answer.status = failure.Status
			failure.Write(w)
		} else {
			answer.write(w)
		}
		took := time.Since(began)
		s.Observer.Request(name, answer.status, took)
		// The route's pattern and not the URL, whose query may hold a destination.
		s.Logger.DebugContext(
			ctx, "request", "route", name, "status", answer.status, "account", req.caller.Account, "took", took,
		)
	}
}

func (s *server) call(ctx context.Context, route route, req *request) (response, error) {
	release, err := s.lanes.takeTurn(ctx, route, req.Request)
	if err != nil {
		return response{}, err
	}
	defer release()
	if !route.public {
		if err := s.authenticate(ctx, req); err != nil {
			return response{}, err
		}
	}
	if err := checkQuery(req.URL.RawQuery, route.parameters); err != nil {
		return response{}, err
	}
	return s.serveOnce(ctx, route, *req)
}

func (s *server) authenticate(ctx context.Context, req *request) (err error) {
	scheme, key, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	if req.key = domain.APIKey(strings.TrimSpace(key)); req.key == "" || !strings.EqualFold(scheme, "Bearer") {
		return problem.New(
			http.StatusUnauthorized, "key-missing", "Authorization", "send an API key as Authorization: Bearer KEY",
		)
	}
	req.caller, err = s.Gate.Admit(ctx, req.Request, req.key)
	return err
}

// problemOf maps an error, and logs it if it is ours rather than the client's.
func (s *server) problemOf(ctx context.Context, route string, err error) *problem.Problem {
	failure := problem.From(err)
	if failure.Status >= http.StatusInternalServerError && failure != errOverloaded { // A flood would fill the log too.
		s.Logger.ErrorContext(ctx, "request failed", "route", route, "status", failure.Status, "error", err)
	}
	return failure
}

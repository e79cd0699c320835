// Package api serves the JSON API under /api. It only translates: rules and roles are for commands and queries to
// judge.
//
// routes.go names the handler of each route, and serve.go has the steps that every request goes through.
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
	"linkledger/handlers/admission"
	"linkledger/handlers/problem"
	"linkledger/handlers/visitor"
	"linkledger/queries"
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
	Gate *admission.Gate
	// Reports limits how many reports one address may file.
	Reports visitor.Limit
	// Anonymous limits how many links one address may make with no key.
	Anonymous visitor.Limit
	BaseURL   string
	Observer  Observer
	Logger    *slog.Logger
}

type server struct {
	Config
}

// New makes the handler of everything under /api.
func New(config Config) http.Handler {
	s := &server{Config: config}
	router := mux.NewRouter().SkipClean(true)
	router.Handle("/api/openapi.json", openAPI(config.BaseURL)).Methods("GET", "HEAD")
	for _, route := range s.routes() {
		router.Handle("/api/v1"+route.path, s.serve(route)).Methods(route.method)
	}
	router.NotFoundHandler = unmatched(router)
	router.MethodNotAllowedHandler = router.NotFoundHandler
	return router
}

var errNoRoute = problem.New(http.StatusNotFound, "route-not-found", "",
	"there is no such route; /api/openapi.json lists them")

// unmatched answers 405 if another method would have matched the path, and otherwise 404.
func unmatched(router *mux.Router) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		allowed := slices.DeleteFunc([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, func(method string) bool {
			var match mux.RouteMatch
			return !router.Match(&http.Request{Method: method, URL: r.URL}, &match) || match.MatchErr != nil
		})
		if len(allowed) == 0 {
			errNoRoute.Write(w)
			return
		}
		list := strings.Join(allowed, ", ")
		w.Header().Set("Allow", list)
		problem.New(http.StatusMethodNotAllowed, "method-not-allowed", "", "this route takes "+list).Write(w)
	}
}

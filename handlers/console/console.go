// Package console serves the web console under /console/. Like the API it only
// translates: rules and roles are for commands and queries to judge.
package console

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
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

const (
	requestTimeout = 30 * time.Second
	pageSize       = 25

	policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; " +
		"base-uri 'none'; frame-ancestors 'none'"
)

// An Observer is told of every request that matched a route.
type Observer interface {
	Request(route string, status int, took time.Duration)
}

// Config is what the console needs.
type Config struct {
	Commands *commands.Service
	Queries  *queries.Service
	Gate     *admission.Gate
	Reports  visitor.Limit
	// Anonymous limits how many links one address may make with no account.
	Anonymous visitor.Limit
	Import    Importer
	// Provider is nil without single sign-on. URL is the console's whole address, to which it sends browsers back.
	Provider IdentityProvider
	URL      string
	// FailedSignOns limits how often one address may have the provider asked in vain.
	FailedSignOns visitor.Limit
	// Reference serves the API reference.
	Reference http.Handler
	// Secret seals cookies. Processes behind one address must share it.
	Secret []byte
	// Epoch is the log's. A cookie is good only in the epoch in which it was set.
	Epoch      domain.Epoch
	BaseURL    string
	Contact    string
	SampleData bool
	Observer   Observer
	Logger     *slog.Logger
}

type server struct {
	Config
	// root is the console's path as browsers see it, with no final slash.
	root    string
	cookies cookies
	origins *http.CrossOriginProtection
	views   views
}

// New makes the handler of everything under /console.
func New(config Config) (http.Handler, error) {
	base, err := url.Parse(config.BaseURL)
	if err != nil {
		return nil, err
	}
	s := &server{
		Config:  config,
		root:    base.Path + "/console",
		origins: http.NewCrossOriginProtection(),
	}
	s.cookies, err = newCookies(config.Secret, config.Epoch, s.root)
	if err != nil {
		return nil, err
	}
	// A proxy may change the Host, which is all that there is to compare with when a browser sends no Sec-Fetch-Site.
	if err := s.origins.AddTrustedOrigin(base.Scheme + "://" + base.Host); err != nil {
		return nil, err
	}
	assets := newAssets()
	s.views = parseViews(s.templateFunctions(assets))

	router := mux.NewRouter().SkipClean(true)
	router.Handle("/console/assets/{name}", assets).Methods("GET", "HEAD")
	router.Handle("/console/api", config.Reference).Methods("GET", "HEAD")
	for _, route := range s.routes() {
		methods := []string{route.method}
		if route.method == "GET" {
			methods = append(methods, "HEAD")
		}
		router.Handle("/console"+route.path, s.handle(route)).Methods(methods...)
	}
	router.NotFoundHandler = s.handle(route{method: "GET", path: "/{unknown}", public: true, serve: unknownPage})
	router.MethodNotAllowedHandler = router.NotFoundHandler
	return router, nil
}

var (
	errUnknownPage = problem.New(http.StatusNotFound, "route-not-found", "", "the console has no page at this address")
	errCrossOrigin = problem.New(http.StatusForbidden, "cross-origin", "",
		"this form was sent from another site, so it was refused")
)

// unknownPage forgives a final slash.
func unknownPage(_ context.Context, r *request) (reply, error) {
	trimmed, hadSlash := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/console"), "/")
	if hadSlash && r.Method == http.MethodGet {
		return redirect{path: trimmed}, nil
	}
	return nil, errUnknownPage
}

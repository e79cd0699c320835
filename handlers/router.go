// Package handlers joins the HTTP parts of a process into one handler.
package handlers

import (
	"context"
	"io"
	"net/http"
	"strings"

	"linkledger/domain"
	"linkledger/handlers/pages"
	"linkledger/handlers/problem"
)

// A Router sends each request to the part that serves it. It reads the path
// itself, so that a visit passes through no pattern matching and is never rewritten.
type Router struct {
	// API, Console and Visits are nil in a process without their role.
	API, Console http.Handler
	Visits       Visits
	// CORS covers the API alone.
	CORS CORS
	// Ready fails when the process should be given no traffic.
	Ready func(context.Context) error
	// BasePath is the path of the base URL, with no final slash. A proxy may strip it or leave it on.
	BasePath string
	// ShortDomains is nil while the log is not served.
	ShortDomains ShortDomains
	// Root is where a visit to / on the default short domain is sent, unless that has a root redirect of its own.
	Root  string
	Pages *pages.Pages
}

// ShortDomains gives the short domain that a request's Host reaches.
type ShortDomains interface {
	Current(ctx context.Context, host string) (*domain.ShortDomain, error)
}

const robots = "User-agent: *\nDisallow: /api/\nDisallow: /console/\n"

// A part is what a path leads to.
type part int

const (
	linkPart part = iota
	apiPart
	consolePart
	rootPart
	robotsPart
	healthPart
	readinessPart
)

// partAt takes a path that has no base path.
func partAt(path string) part {
	switch {
	case strings.HasPrefix(path, "/api/"):
		return apiPart
	case path == "/console" || strings.HasPrefix(path, "/console/"):
		return consolePart
	case path == "/":
		return rootPart
	case path == "/robots.txt":
		return robotsPart
	case path == "/healthz":
		return healthPart
	case path == "/readyz":
		return readinessPart
	}
	return linkPart
}

func (rt *Router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	atBasePath := rt.BasePath != "" && r.URL.Path == rt.BasePath
	if path := rt.cutBasePath(r.URL.Path); path != r.URL.Path {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = path, ""
	}
	switch part := partAt(r.URL.Path); {
	case part == apiPart && rt.API != nil:
		rt.CORS.serve(w, r, rt.API)
	case part == apiPart:
		problem.New(http.StatusNotFound, "route-not-found", "", "this process does not have the api role").Write(w)
	case part == consolePart && rt.Console != nil:
		rt.Console.ServeHTTP(w, r)
	case part == consolePart:
		rt.Pages.Write(w, http.StatusMisdirectedRequest, pages.NoConsole, pages.View{})
	case r.Method != http.MethodGet && r.Method != http.MethodHead && !sendsPassword(w, r):
		w.Header().Set("Allow", "GET, HEAD")
		problem.New(http.StatusMethodNotAllowed, "method-not-allowed", "",
			"only GET, HEAD and a link's password form are served here; the API is under /api/v1").Write(w)
	case part == rootPart:
		rt.serveRoot(w, r)
	case part == robotsPart:
		writeText(w, robots)
	case part == healthPart:
		writeText(w, "ok\n")
	case part == readinessPart:
		rt.serveReadiness(w, r)
	case rt.Visits != nil:
		rt.serveVisit(w, r, atBasePath)
	default:
		// Not a 404: the link may well exist.
		problem.New(http.StatusMisdirectedRequest, "wrong-role", "",
			"this process does not have the redirect role").Write(w)
	}
}

// cutBasePath gives a path as it would arrive from a proxy that strips the base path.
func (rt *Router) cutBasePath(path string) string {
	if rest, hasBasePath := strings.CutPrefix(path, rt.BasePath); hasBasePath && strings.HasPrefix(rest, "/") {
		return rest
	}
	return path
}

func (rt *Router) serveReadiness(w http.ResponseWriter, r *http.Request) {
	if err := rt.Ready(r.Context()); err != nil {
		problem.New(http.StatusServiceUnavailable, "not-ready", "", "the event store cannot be followed").Write(w)
		return
	}
	writeText(w, "ready\n")
}

func writeText(w http.ResponseWriter, text string) {
	problem.SetHeaders(w.Header(), http.StatusOK)
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, text) // It fails only if the client has gone.
}

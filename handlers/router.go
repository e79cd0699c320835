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
	API, Console, Visits http.Handler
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

func (rt *Router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	atBasePath := rt.BasePath != "" && r.URL.Path == rt.BasePath
	r = rt.withoutBasePath(r)
	switch path := r.URL.Path; {
	case strings.HasPrefix(path, "/api/") && rt.API != nil:
		rt.CORS.serve(w, r, rt.API)
	case strings.HasPrefix(path, "/api/"):
		problem.New(http.StatusNotFound, "route-not-found", "", "this process does not have the api role").Write(w)
	case isConsole(path) && rt.Console != nil:
		rt.Console.ServeHTTP(w, r)
	case isConsole(path):
		rt.Pages.Write(w, http.StatusMisdirectedRequest, pages.NoConsole, pages.View{})
	case r.Method != http.MethodGet && r.Method != http.MethodHead && !sendsPassword(w, r):
		w.Header().Set("Allow", "GET, HEAD")
		problem.New(http.StatusMethodNotAllowed, "method-not-allowed", "",
			"only GET, HEAD and a link's password form are served here; the API is under /api/v1").Write(w)
	case path == "/":
		rt.serveRoot(w, r)
	case path == "/robots.txt":
		writeText(w, robots)
	case path == "/healthz":
		writeText(w, "ok\n")
	case path == "/readyz":
		rt.serveReadiness(w, r)
	case rt.Visits != nil && atBasePath:
		rt.serveBasePath(w, r)
	case rt.Visits != nil:
		rt.Visits.ServeHTTP(w, r)
	default:
		// Not a 404: the link may well exist.
		problem.New(http.StatusMisdirectedRequest, "wrong-role", "",
			"this process does not have the redirect role").Write(w)
	}
}

// withoutBasePath gives the request as it would arrive from a proxy that strips the base path.
func (rt *Router) withoutBasePath(r *http.Request) *http.Request {
	rest, hasBasePath := strings.CutPrefix(r.URL.Path, rt.BasePath)
	if rt.BasePath != "" && hasBasePath && strings.HasPrefix(rest, "/") {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = rest, ""
	}
	return r
}

// sendsPassword reports whether a request is the form on a link's page. It parses the form.
func sendsPassword(w http.ResponseWriter, r *http.Request) bool {
	const maxFormBytes = 16 << 10
	if r.Method != http.MethodPost {
		return false
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	// A form that cannot be read has no password.
	_ = r.ParseMultipartForm(maxFormBytes) //nolint:gosec // The body has just been bounded.
	return r.PostForm.Has("password")
}

func isConsole(path string) bool { return path == "/console" || strings.HasPrefix(path, "/console/") }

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

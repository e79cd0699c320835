package handlers_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"linkledger/handlers"
	"linkledger/handlers/pages"
	"linkledger/handlers/redirect"
)

// part answers with its own name and the path that it was given.
func part(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, name, " ", r.URL.Path) }
}

// links answers every visit with one status, and with the path that it was given.
type links int

func (status links) Answer(r *redirect.Request) redirect.Reply {
	return redirect.Reply{Status: int(status), Page: pages.Page{Body: []byte("visit " + r.Path)}}
}

func TestEachRequestReachesItsPart(t *testing.T) {
	t.Parallel()
	whole := handlers.Router{
		API:      part("api"),
		Console:  part("console"),
		Visits:   links(http.StatusOK),
		Ready:    func(context.Context) error { return nil },
		BasePath: "/go",
		Root:     "/go/console/",
		Pages:    pages.New(pages.Site{}),
	}
	noLinks := whole
	noLinks.Visits = links(http.StatusNotFound)
	noRoles := handlers.Router{Pages: whole.Pages}
	for _, c := range []struct {
		router  *handlers.Router
		request string
		status  int
		text    string
	}{
		{&whole, "GET /go/menu", http.StatusOK, "visit /menu"},
		{&whole, "GET /menu", http.StatusOK, "visit /menu"},
		{&whole, "GET /gone", http.StatusOK, "visit /gone"},
		{&whole, "GET /consoles", http.StatusOK, "visit /consoles"},
		{&whole, "POST /go/api/v1/links", http.StatusOK, "api /api/v1/links"},
		{&whole, "GET /go/console", http.StatusOK, "console /console"},
		{&whole, "POST /menu", http.StatusMethodNotAllowed, "only GET, HEAD and"},
		{&whole, "GET /readyz", http.StatusOK, "ready"},
		{&whole, "GET /go/", http.StatusFound, ""},
		// The base path alone is a link if there is one of that name, and otherwise the root.
		{&whole, "GET /go", http.StatusOK, "visit /go"},
		{&noLinks, "GET /go", http.StatusFound, ""},
		{&noRoles, "GET /menu", http.StatusMisdirectedRequest, "the redirect role"},
		{&noRoles, "GET /api/v1/links", http.StatusNotFound, "the api role"},
		{&noRoles, "GET /console/", http.StatusMisdirectedRequest, "not at this address"},
		{whole.NotServed(), "GET /menu", http.StatusServiceUnavailable, "try again"},
		{whole.NotServed(), "GET /api/v1/links", http.StatusServiceUnavailable, "log-not-served"},
		{whole.NotServed(), "GET /readyz", http.StatusServiceUnavailable, "not-ready"},
		{whole.NotServed(), "GET /healthz", http.StatusOK, "ok"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		got := httptest.NewRecorder()
		c.router.ServeHTTP(got, httptest.NewRequestWithContext(t.Context(), method, path, nil))
		if got.Code != c.status || !strings.Contains(got.Body.String(), c.text) {
			t.Errorf("%s answered %d %.200q, want %d %q", c.request, got.Code, got.Body, c.status, c.text)
		}
	}
}

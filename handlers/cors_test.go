package handlers_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"linkledger/handlers"
)

func askFrom(t *testing.T, router *handlers.Router, origin, method, path string) http.Header {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), method, path, nil)
	request.Header.Set("Origin", origin)
	if method == http.MethodOptions {
		request.Header.Set("Access-Control-Request-Method", "PATCH")
		request.Header.Set("Access-Control-Request-Headers", "authorization,if-match")
	}
	got := httptest.NewRecorder()
	router.ServeHTTP(got, request)
	if got.Header().Get("Access-Control-Allow-Credentials") != "" {
		t.Errorf("%s %s allows cookies", method, path)
	}
	return got.Header()
}

func TestOnlyListedOriginsMayCallOnlyTheAPI(t *testing.T) {
	t.Parallel()
	const app = "https://app.example"
	listed, err := handlers.NewCORS([]string{"HTTPS://App.example:443/", "http://localhost:5173"})
	if err != nil {
		t.Fatal(err)
	}
	router := &handlers.Router{API: part("api"), Console: part("console"), Visits: links(http.StatusOK), CORS: listed}
	for _, c := range []struct {
		router                     *handlers.Router
		origin, method, path, want string
	}{
		{router, app, "OPTIONS", "/api/v1/links/menu", app},
		{router, app, "GET", "/api/v1/links", app},
		{router.NotServed(), app, "GET", "/api/v1/links", app},
		{router, "http://app.example", "GET", "/api/v1/links", ""},
		{router, app + ".other.example", "OPTIONS", "/api/v1/links", ""},
		{router, "null", "GET", "/api/v1/links", ""},
		{router, app, "GET", "/console/links", ""},
		{router, app, "OPTIONS", "/console/links", ""},
		{router, app, "GET", "/menu", ""},
		{&handlers.Router{API: part("api")}, app, "GET", "/api/v1/links", ""},
	} {
		if got := askFrom(t, c.router, c.origin, c.method, c.path).Get("Access-Control-Allow-Origin"); got != c.want {
			t.Errorf("%s %s from %s allows %q, want %q", c.method, c.path, c.origin, got, c.want)
		}
	}
	allowed := askFrom(t, router, app, "OPTIONS", "/api/v1/links").Get("Access-Control-Allow-Headers")
	exposed := askFrom(t, router, app, "GET", "/api/v1/links").Get("Access-Control-Expose-Headers")
	isExposed := strings.Contains(exposed, "Retry-After") && strings.Contains(exposed, "Linkledger-Clicks-Since")
	if !strings.Contains(allowed, "authorization") || !isExposed {
		t.Errorf("a page may send %q, and read %q", allowed, exposed)
	}
}

func TestWhatIsNoOriginIsRefused(t *testing.T) {
	t.Parallel()
	for _, bad := range []string{
		"", "null", "app.example", "https://*.example", "https://app.example/page", "https://bücher.example",
	} {
		if _, err := handlers.NewCORS([]string{bad}); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

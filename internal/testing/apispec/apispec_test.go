package apispec_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"linkledger/handlers/api"
	"linkledger/internal/testing/apispec"
)

// A recorder keeps what would have failed a test.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestWhatIsNotDocumentedFails(t *testing.T) {
	spec := apispec.Load(t, api.Document())
	problem := func(status int, cause string) string {
		return fmt.Sprintf(`{"type": "urn:linkledger:problem:%s", "title": "", "status": %d, "detail": ""}`,
			cause, status)
	}
	item := func(cause string) string {
		return `{"results": [{"status": 409, "problem": ` + problem(409, cause) + `}]}`
	}
	history := func(eventType, data string) string {
		return `{"nextCursor": null, "items": [{"id": "0194f3c2-0000-7000-8000-000000000001", "revision": 1, ` +
			`"at": "2030-03-03T12:00:00Z", "actor": {"kind": "job", "id": "a"}, ` +
			`"type": "` + eventType + `", "data": ` + data + `}]}`
	}
	for _, c := range []struct {
		route         string
		status        int
		body, failure string
	}{
		{"GET /links/menu", 404, problem(404, "link-not-found"), ""},
		{"GET /links/menu", 404, problem(404, "team-not-found"), "team-not-found is not in x-problems"},
		{"GET /links/menu", 409, problem(409, "link-purged"), "status is not supported"},
		{"POST /bulk/links", 200, item("alias-taken"), ""},
		{"POST /bulk/links", 200, item("link-purged"), "link-purged is not in x-problems"},
		{"GET /links/menu/history", 200, history("LinkExhausted", `{"maxVisits": 1}`), ""},
		{"GET /links/menu/history", 200, history("LinkEnabled", `{"maxVisits": 1}`), "LinkEnabledData"},
		{"GET /links/menu/history", 200, history("LinkFiled", `{}`), "no LinkFiledData"},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		response := &http.Response{
			Request:    httptest.NewRequestWithContext(t.Context(), method, "/api/v1"+path, nil),
			StatusCode: c.status,
			Header:     http.Header{"Content-Type": {"application/problem+json"}},
		}
		if c.status == http.StatusOK {
			response.Header.Set("Content-Type", "application/json")
		}
		got := &recorder{TB: t}
		spec.Check(got, response, c.body)
		if (got.failure == "") != (c.failure == "") || !strings.Contains(got.failure, c.failure) {
			t.Errorf("%s with %s failed with %q, want %q", c.route, c.body, got.failure, c.failure)
		}
	}
}

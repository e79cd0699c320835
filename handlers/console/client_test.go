package console_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

const (
	lunch  = "https://example.org/lunch"
	dinner = "https://example.org/dinner"
	// requestHost is the address at which the tests reach the site. It is not that of the base URL.
	requestHost = "http://127.0.0.1:8080"
)

// An answer is a response with its body read.
type answer struct {
	*http.Response
	t    *testing.T
	text string
}

func (s *site) send(method, path, body string, header http.Header) answer {
	request := httptest.NewRequestWithContext(s.t.Context(), method, requestHost+path, strings.NewReader(body))
	request.Header = header
	recorder := httptest.NewRecorder()
	s.handler.ServeHTTP(withDeadlines{recorder}, request)
	return answer{Response: recorder.Result(), t: s.t, text: recorder.Body.String()} //nolint:bodyclose // It is memory.
}

// withDeadlines accepts the longer deadlines that an upload asks of its connection.
type withDeadlines struct{ *httptest.ResponseRecorder }

func (withDeadlines) SetReadDeadline(time.Time) error { return nil }

func (withDeadlines) SetWriteDeadline(time.Time) error { return nil }

func as[T any](a answer) T {
	a.t.Helper()
	var value T
	if err := json.Unmarshal([]byte(a.text), &value); err != nil {
		a.t.Fatalf("%v in %.300s", err, a.text)
	}
	return value
}

type object map[string]any

type link struct {
	URL, Title string
	Tags       []string
	ExpiresAt  time.Time
	Blocks     []struct{ ID, Reason string }
}

// A client calls the API. Tests use one to set the scene, to act as someone else, and to see what a form did.
type client struct {
	site    *site
	id, key string
}

// account opens an account and gives a client with its key.
func (s *site) account(name string, roles ...string) client {
	s.t.Helper()
	got := s.admin.expect(http.StatusCreated, "POST /accounts", object{"name": name, "roles": roles})
	opened := as[struct{ ID, Key string }](got)
	return client{site: s, id: opened.ID, key: opened.Key}
}

// report files a report of a link, as a member of the public, and gives its ID.
func (s *site) report(code, reason, contact string) string {
	s.t.Helper()
	return client{site: s}.make("/reports", object{"link": code, "reason": reason, "contact": contact})
}

// expect takes a method and a path under /api/v1, as in "POST /links".
func (c client) expect(status int, route string, body object) answer {
	c.site.t.Helper()
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body) // The tests' objects hold only text, lists and booleans.
	}
	header := http.Header{}
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	method, path, _ := strings.Cut(route, " ")
	got := c.site.send(method, "/api/v1"+path, string(encoded), header)
	if got.StatusCode != status {
		c.site.t.Fatalf("%s %v answered %d, want %d: %.400s", route, body, got.StatusCode, status, got.text)
	}
	return got
}

func (c client) create(body object) link {
	c.site.t.Helper()
	return as[link](c.expect(http.StatusCreated, "POST /links", body))
}

// make posts something that must be created, and gives its ID.
func (c client) make(path string, body object) string {
	c.site.t.Helper()
	return as[struct{ ID string }](c.expect(http.StatusCreated, "POST "+path, body)).ID
}

// ok makes a call that must answer 200 with a link.
func (c client) ok(route string, body object) link {
	c.site.t.Helper()
	return as[link](c.expect(http.StatusOK, route, body))
}

// current reads a list. On a busy machine the first answer may honestly be a stale one.
func (c client) current(path string) answer {
	c.site.t.Helper()
	var got answer
	testlog.Eventually(c.site.t, path+" is current", func() bool {
		got = c.expect(http.StatusOK, "GET "+path, nil)
		return got.Header.Get("Linkledger-Stale") == ""
	})
	return got
}

func (c client) links() []link {
	c.site.t.Helper()
	return as[struct{ Items []link }](c.current("/links")).Items
}

// history gives the types of a link's events.
func (c client) history(code string) string {
	c.site.t.Helper()
	got := c.expect(http.StatusOK, "GET /links/"+code+"/history", nil)
	var types []string
	for _, event := range as[struct{ Items []struct{ Type string } }](got).Items {
		types = append(types, event.Type)
	}
	return strings.Join(types, " ")
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, secret := range unwanted {
		if strings.Contains(text, secret) {
			t.Errorf("%q should not be in:\n%.3000s", secret, text)
		}
	}
}

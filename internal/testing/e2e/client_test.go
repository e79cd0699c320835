package e2e

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

// web is a bare transport, which follows no redirect and uses no proxy.
var web = &http.Transport{MaxIdleConnsPerHost: 128}

type (
	object map[string]any
	// raw is a body sent as it is.
	raw string

	page[T any] struct {
		Items      []T
		NextCursor string
	}
	link struct {
		Code, ShortURL, URL, Status, Owner, Title string
		Tags                                      []string
		CreatedAt, ExpiresAt                      time.Time
		Clicks                                    *int
		Revision, ImportedClicks                  int
		Permanent, Disabled                       bool
		Blocks                                    []struct {
			ID, Reason, Source, Evidence string
			Automatic                    bool
		}
	}
	event struct {
		Type  string
		At    time.Time
		Actor struct{ Kind, ID, KeyID, Name string }
		Data  struct{ URL, Reason, Note string }
	}
	problem struct {
		Type, Detail, Field string
		Suggestions         []string
	}
)

// An answer is a response with its body read. Its status is 0 if none came.
type answer struct {
	*http.Response
	t    testing.TB
	text string
}

func send(t testing.TB, method, url string, body io.Reader, header http.Header) answer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		panic(err)
	}
	if header != nil {
		request.Header, request.Host = header, header.Get("Host")
	}
	response, err := web.RoundTrip(request)
	var text []byte
	if err == nil {
		text, err = io.ReadAll(response.Body)
		response.Body.Close()
	}
	if err != nil {
		return answer{Response: &http.Response{}, t: t, text: err.Error()}
	}
	return answer{Response: response, t: t, text: string(text)}
}

func get(t testing.TB, url string) answer {
	t.Helper()
	return send(t, http.MethodGet, url, nil, nil)
}

func decode[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Errorf("%v in %.300s", err, text)
	}
	return value
}

func as[T any](a answer) T {
	a.t.Helper()
	return decode[T](a.t, a.text)
}

// A client calls the API with one key, and checks every answer against the OpenAPI document.
type client struct {
	d       *deployment
	id, key string
}

// call takes a method and a path under /api/v1, as in "POST /links", and then pairs of header names and values.
func (c client) call(route string, body any, headers ...string) answer {
	c.d.t.Helper()
	text, isRaw := body.(raw)
	if !isRaw && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			panic(err)
		}
		text = raw(encoded)
	}
	header := http.Header{}
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	for i := 0; i < len(headers); i += 2 {
		header.Set(headers[i], headers[i+1])
	}
	method, path, _ := strings.Cut(route, " ")
	got := send(c.d.t, method, c.d.api.url+"/api/v1"+path, strings.NewReader(string(text)), header)
	if got.StatusCode != 0 && c.d.contract != nil {
		c.d.contract.check(got)
	}
	return got
}

func (c client) expect(status int, route string, body any, headers ...string) answer {
	c.d.t.Helper()
	got := c.call(route, body, headers...)
	if got.StatusCode != status {
		c.d.t.Errorf("%s %.100v answered %d, want %d: %.400s", route, body, got.StatusCode, status, got.text)
	}
	return got
}

func (c client) create(body object) link {
	c.d.t.Helper()
	return as[link](c.expect(http.StatusCreated, "POST /links", body))
}

// make posts something that must be created, and gives its ID.
func (c client) make(path string, body object) string {
	c.d.t.Helper()
	return as[struct{ ID string }](c.expect(http.StatusCreated, "POST "+path, body)).ID
}

// ok makes a call that must answer 200 with a link.
func (c client) ok(route string, body any) link {
	c.d.t.Helper()
	return as[link](c.expect(http.StatusOK, route, body))
}

func (c client) history(code string) []event {
	c.d.t.Helper()
	return as[page[event]](c.expect(http.StatusOK, "GET /links/"+code+"/history", nil)).Items
}

// current reads a list. On a busy machine the first answer may honestly be a stale one.
func (c client) current(path string) answer {
	c.d.t.Helper()
	var got answer
	testlog.Eventually(c.d.t, path+" is current", func() bool {
		got = c.expect(http.StatusOK, "GET "+path, nil)
		return got.Header.Get("Linkledger-Stale") == ""
	})
	return got
}

// links reads every page of a list.
func (c client) links(query string) []link {
	c.d.t.Helper()
	var all []link
	for cursor := ""; ; {
		found := as[page[link]](c.current("/links?" + query + "&cursor=" + cursor))
		if all, cursor = append(all, found.Items...), found.NextCursor; cursor == "" {
			return all
		}
	}
}

func typesOf(events []event) string {
	types := make([]string, len(events))
	for i, e := range events {
		types[i] = e.Type
	}
	return strings.Join(types, " ")
}

// together runs n calls at once and gives their results in order.
func together[T any](n int, call func(i int) T) []T {
	results := make([]T, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { results[i] = call(i) })
	}
	calls.Wait()
	return results
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

func lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, secret := range unwanted {
		if strings.Contains(text, secret) {
			t.Errorf("%q should not be in:\n%.3000s", secret, text)
		}
	}
}

package feed

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

func body(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

func raw(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(conn, text)
			conn.Close()
		}
	}
}

func TestABadDownloadLeavesTheLastGoodOne(t *testing.T) {
	for name, bad := range map[string]http.HandlerFunc{
		"not 200":           raw("HTTP/1.1 503 SECRET\r\nContent-Length: 10\r\n\r\na.example\n"),
		"HTML":              body("\n<!DOCTYPE html>\na.example\nb.example\n"),
		"JSON":              body(`{"error": "bad key SECRET"}`),
		"prose":             body("Unauthorised\n"),
		"empty":             body(""),
		"only comments":     body("# id,dateadded,url,url_status\n"),
		"mostly unreadable": body("a.example\nSECRET is wrong\ntry again\n"),
		"cut in a row":      body(urlhaus[:len(urlhaus)-30]),
		"short of length":   raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\na.example\n"),
		"short of chunks":   raw("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\na\r\na.example\n\r\n"),
		"closed in a line":  raw("HTTP/1.0 200 OK\r\n\r\nhttps://big.example/"),
		"not HTTP":          raw("SECRET\r\n\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			var broken atomic.Bool
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if broken.Load() {
					bad(w, r)
				} else {
					fmt.Fprint(w, urlhaus)
				}
			}))
			defer server.Close()
			feeds := quiet(t, server.URL+"/SECRET/recent.csv?key=SECRET")
			if err := feeds.Load(t.Context()); err != nil {
				t.Fatal(err)
			}
			version := feeds.Version()
			broken.Store(true)
			err := feeds.Load(t.Context())
			if err == nil || !strings.HasPrefix(err.Error(), "feed 1 (127.0.0.1): ") ||
				strings.Contains(err.Error(), "SECRET") {
				t.Errorf("got %v", err)
			}
			if version == "" || feeds.Version() != version {
				t.Errorf("the version went from %q to %q", version, feeds.Version())
			}
		})
	}
}

func TestAMistypedSourceDoesNotShowItsKey(t *testing.T) {
	for _, source := range []string{
		"htps://feed.example/SECRET", "http://feed.example/%SECRET", "feed.example/SECRET/list?key=SECRET",
	} {
		if err := quiet(t, source).Load(t.Context()); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestSizeIsBounded(t *testing.T) {
	if _, err := readBounded(io.LimitReader(endless{}, 2*maxBytes)); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestRedirectsStayOnTheHost(t *testing.T) {
	request := func(address string) *http.Request {
		parsed, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		return &http.Request{URL: parsed}
	}
	for _, c := range []struct {
		from, to string
		hops     int
		follow   bool
	}{
		{"https://feed.example/a", "https://FEED.example/b", maxRedirects, true},
		{"http://feed.example/a", "https://feed.example/a", 1, true},
		{"https://feed.example/a", "https://feed.example/b", maxRedirects + 1, false},
		{"https://feed.example/a", "http://feed.example/a", 1, false},
		{"https://feed.example/a", "https://cdn.feed.example/a", 1, false},
		{"https://feed.example/a", "https://feed.example:8443/a", 1, false},
	} {
		via := append(make([]*http.Request, c.hops-1), request(c.from))
		if err := checkRedirect(request(c.to), via); (err == nil) != c.follow {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

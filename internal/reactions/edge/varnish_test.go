package edge_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func TestTheExampleVCL(t *testing.T) {
	varnish := services.NewVarnish(t)
	var fetches atomic.Int64
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Fetch", strconv.FormatInt(fetches.Add(1), 10))
		code, age := strings.Trim(r.URL.Path, "/."), "3600"
		if code == "brief" {
			age = "1"
		}
		w.Header().Set("Cache-Control", "public, max-age=0, s-maxage="+age+", must-revalidate")
		if code != "keyless" {
			w.Header().Set("Surrogate-Key", "link-"+code)
		}
		w.WriteHeader(http.StatusFound)
	}))
	defer origin.Close()
	varnish.Start(origin.URL)

	send := func(from, method, path, key string) (status int, fetch string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), method, varnish.URL+path, nil)
		request.Header = http.Header{"Cookie": {"a=b"}, "Surrogate-Key": {key}}
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}
		response, err := (&http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode, response.Header.Get("Fetch")
	}
	latest := map[string]string{}
	expect := func(cached bool, paths ...string) {
		t.Helper()
		for _, path := range paths {
			_, fetch := send("127.0.0.1", "GET", path, "")
			if (fetch == latest[path]) != cached {
				t.Errorf("%s came from fetch %q, after %q", path, fetch, latest[path])
			}
			latest[path] = fetch
		}
	}

	variants := []string{"/menu", "/menu?x=1", "/menu."}
	expect(false, variants...)
	expect(
		false, "/menu2", "/api/v1/links", "/api/v1/links", "/console/", "/console/", "/keyless", "/keyless", "/brief",
	)
	if status, _ := send("127.0.0.2", "PURGE", "/menu", "link-menu"); status != http.StatusForbidden {
		t.Errorf("a stranger's purge answered %d", status)
	}
	if status, _ := send("127.0.0.1", "PURGE", "/menu", ""); status != http.StatusBadRequest {
		t.Errorf("a purge with no key answered %d", status)
	}
	expect(true, variants...)

	if err := purge(t, varnish.URL, change(t, "menu", testlog.Blocked())); err != nil {
		t.Fatal(err)
	}
	expect(false, variants...)
	expect(true, "/menu2")

	time.Sleep(1500 * time.Millisecond) // Past its age, but well inside Varnish's usual grace.
	expect(false, "/brief")
}

func TestTheExampleVCLWaitsForAnImportAndPassesTheLongestLocation(t *testing.T) {
	varnish := services.NewVarnish(t)
	longest := "https://example.org/" + strings.Repeat("x", 8192-len("https://example.org/"))
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/console/import" {
			time.Sleep(500 * time.Millisecond)
			return
		}
		w.Header().Set("Location", longest)
		w.WriteHeader(http.StatusFound)
	}))
	defer origin.Close()
	// Varnish's own time-out is cut from 60 seconds, so that the import outlasts it unless the example overrides it.
	varnish.Start(origin.URL, "first_byte_timeout=0.1")

	for _, c := range []struct {
		method, path string
		status       int
		location     string
	}{{"POST", "/console/import", http.StatusOK, ""}, {"GET", "/long", http.StatusFound, longest}} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, varnish.URL+c.path, nil)
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != c.status || response.Header.Get("Location") != c.location {
			t.Errorf("%s answered %d, want %d", c.path, response.StatusCode, c.status)
		}
	}
	stated := regexp.MustCompile(`\.first_byte_timeout = (\w+);`).FindStringSubmatch(services.ExampleVCL(t, ""))
	if stated == nil {
		t.Fatal("the example sets no time-out")
	}
	if wait, err := time.ParseDuration(stated[1]); err != nil || wait < 5*time.Minute {
		t.Errorf("the example waits %s, want five minutes", stated[1])
	}
}

package edge_test

import (
	"net"
	"net/http"
	"net/http/httptest"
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

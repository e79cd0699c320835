package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"linkledger/internal/testing/testlog"
)

func TestAFeedThatIsDownAtAStartLetsNothingThrough(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	publisher := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !up.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		fmt.Fprintln(w, "malware.example")
	}))
	defer publisher.Close()
	const series = `{feed="feed 1 (127.0.0.1)"}`

	d := embedded(t)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.create(object{"url": lunch, "alias": "scam"})
	d.api.stop()
	d.machine = d.with("LINKLEDGER_FEED="+publisher.URL+"/SECRET?key=SECRET", "LINKLEDGER_FEED_INTERVAL=1s")
	d.startAPI()

	// It has never loaded.
	for _, route := range []string{"POST /links", "PATCH /links/menu"} {
		refusal := d.admin.expect(http.StatusServiceUnavailable, route, object{"url": "https://malware.example/"})
		contains(t, refusal.text, "feed-not-loaded", "feed 1 (127.0.0.1)")
		lacks(t, refusal.text, "SECRET")
	}
	listedLink := object{"url": "https://malware.example/", "code": "old"}
	imported := d.admin.call("POST /bulk/imports", object{"links": []object{listedLink}})
	contains(t, imported.text, "feed-not-loaded")
	d.visit("/old", http.StatusNotFound, "")
	d.visit("/menu", http.StatusFound, lunch)
	d.admin.ok("PATCH /links/menu", object{"title": "Lunch"})
	d.admin.ok("POST /links/scam/block", object{"reason": "A scam"})
	d.visit("/scam", http.StatusUnavailableForLegalReasons, "")
	status := d.consolePage("/status")
	contains(t, status, "feed 1 (127.0.0.1)", "never loaded", "status 502")
	lacks(t, status+d.api.text(), "SECRET")
	if loadedAt := d.api.metric("feed_loaded_timestamp_seconds" + series); loadedAt != 0 {
		t.Errorf("the metric says that it loaded at %v", loadedAt)
	}

	up.Store(true)
	testlog.Eventually(t, "it loads", func() bool { return d.api.metric("feed_entries"+series) == 1 })
	d.admin.refused("https://malware.example/", "url-listed")

	// It is down again at the next start, and its saved copy is in force.
	up.Store(false)
	d.api.stop()
	d.startAPI()
	d.admin.refused("https://malware.example/", "url-listed")
	d.admin.create(object{"url": lunch})
	testlog.Eventually(t, "its next fetch fails", func() bool { return d.api.metric("feed_failing"+series) == 1 })
	contains(t, d.consolePage("/status"), "Entries in force: 1", "last good copy is in force")
}

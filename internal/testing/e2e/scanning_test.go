package e2e

import (
	"crypto/rand"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/internal/testing/fakedns"
	"linkledger/internal/testing/fakesafebrowsing"
	"linkledger/internal/testing/testlog"
)

func (c client) refused(url, cause string) {
	c.d.t.Helper()
	contains(c.d.t, c.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": url}).text, cause)
	contains(c.d.t, c.expect(http.StatusUnprocessableEntity, "PATCH /links/menu", object{"url": url}).text, cause)
}

func TestKnownBadDestinationsAreRefusedOnCreateAndRetarget(t *testing.T) {
	dns := fakedns.Start(t, map[string]string{"inside.example": "10.0.0.5", "example.org": "198.51.100.7"})
	onEachProfile(t, func(_ *testing.T, d *deployment) {
		d.admin.create(object{"url": lunch, "alias": "menu"})
		rule := d.admin.make("/rules", object{"urlPrefix": "https://big.example/eve", "reason": "A scam"})
		d.admin.refused("http://BIG.example/%65ve/x", "A scam")
		d.admin.refused("https://bit.ly/abc", "url-shortener")
		d.admin.refused("https://short.example/abc", "url-shortener")
		d.admin.refused("https://inside.example/", "url-private-address")
		d.admin.create(object{"url": "https://tinyurl.com/abc"})
		d.admin.expect(http.StatusOK, "DELETE /rules/"+rule, nil)
		d.admin.create(object{"url": "https://big.example/eve"})
	}, "LINKLEDGER_SHORTENERS=+short.example,-tinyurl.com", "LINKLEDGER_DNS_CHECK=true", "LINKLEDGER_DNS_SERVER="+dns)
}

func TestAFeedBlocksAtOnceOutlivesABadLoadAndCanBeOverruled(t *testing.T) {
	t.Parallel()
	feed := filepath.Join(t.TempDir(), "feed.txt")
	publish := func(content string) {
		err := errors.Join(os.WriteFile(feed+".new", []byte(content), 0o600), os.Rename(feed+".new", feed))
		if err != nil {
			t.Fatal(err)
		}
	}
	publish("malware.example\n")
	d := embedded(t, "LINKLEDGER_FEED="+feed, "LINKLEDGER_FEED_INTERVAL=1s")
	d.admin.create(object{"url": "https://canary.example/", "alias": "canary"})
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.refused("https://www.malware.example/", "url-listed")

	publish("malware.example\n" + lunch + "\n")
	d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	contains(t, d.visit("/menu", http.StatusUnavailableForLegalReasons, "").text, "Made automatically")
	queue := d.admin.reports()
	if len(queue) != 1 || queue[0].Reports[0].Source != "scanner" {
		t.Fatalf("the queue is %+v", queue)
	}
	dismissal := object{"outcome": "dismissed", "reason": "a false alarm"}
	d.admin.expect(http.StatusOK, "POST /reports/"+queue[0].ID+"/decision", dismissal)
	d.visit("/menu", http.StatusFound, lunch)

	publish("<!doctype html><title>Maintenance</title>")
	testlog.Eventually(t, "the bad load is logged", func() bool { return strings.Contains(d.api.text(), "HTML") })
	d.admin.refused("https://www.malware.example/", "url-listed")
	d.awaitScan("canary")
	d.visit("/menu", http.StatusFound, lunch)
	if queue := d.admin.reports(); len(queue) != 1 || queue[0].Code != "canary" {
		t.Errorf("the queue is %+v", queue)
	}
}

func TestSafeBrowsingRefusesAndQueuesButNeverBlocks(t *testing.T) {
	t.Parallel()
	google := fakesafebrowsing.Start(t)
	google.List("phish.example/")
	settings := []string{"LINKLEDGER_SAFE_BROWSING_URL=" + google.URL, "LINKLEDGER_SAFE_BROWSING_KEY=" + google.Key}
	d := embedded(t, settings...)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	// A create waits only a moment for the service, so on a busy machine one may get through.
	testlog.Eventually(t, "a listed destination is refused", func() bool {
		got := d.admin.call("PATCH /links/menu", object{"url": "https://phish.example/" + rand.Text()})
		return strings.Contains(got.text, "Google Safe Browsing")
	})

	google.SetRetryAfter("1")
	google.SetDown(true)
	d.admin.create(object{"url": "https://phish.example/login", "alias": "slipped"})
	d.admin.create(object{"url": "https://later.example/", "alias": "later"})
	google.SetDown(false)
	queued := func(code string) func() bool {
		return func() bool { return strings.Contains(d.admin.current("/reports").text, `"code":"`+code+`"`) }
	}
	testlog.Eventually(t, "the link made during the outage is queued", queued("slipped"))
	d.visit("/slipped", http.StatusFound, "https://phish.example/login")

	d.api.stop()
	google.List("later.example/")
	d.machine = d.with("LINKLEDGER_SCAN_INTERVAL=1s")
	d.startAPI()
	testlog.Eventually(t, "a later scan queues the link that went bad", queued("later"))
	d.visit("/later", http.StatusFound, "https://later.example/")
	lacks(t, d.api.text(), google.Key, "later.example")
}

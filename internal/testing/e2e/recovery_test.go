package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"linkledger/internal/testing/testlog"
)

func TestSIGKILLDuringKeyedCreatesLosesNoLinkAndDoublesNone(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		const clients, killsAfter, rounds = 16, 60, 3
		destination := func(key int) string { return fmt.Sprint("https://example.org/", key) }
		create := func(key int) answer {
			return d.admin.call("POST /links", object{"url": destination(key)}, "Idempotency-Key", fmt.Sprint(key))
		}
		var keys atomic.Int32
		var mu sync.Mutex
		acknowledged := map[int]string{}
		for round := 1; round <= rounds; round++ {
			together(clients, func(int) bool {
				for key := int(keys.Add(1)); key < 5000; key = int(keys.Add(1)) {
					got := create(key)
					if got.StatusCode != http.StatusCreated {
						break
					}
					mu.Lock()
					if acknowledged[key] = as[link](got).Code; len(acknowledged) >= round*killsAfter {
						d.api.signal(os.Kill)
					}
					mu.Unlock()
				}
				return true
			})
			d.api.kill()
			d.startAPI()
		}
		if len(acknowledged) < rounds*killsAfter {
			t.Fatalf("only %d creates were acknowledged", len(acknowledged))
		}
		for key, code := range acknowledged {
			d.visit("/"+code, http.StatusFound, destination(key))
		}
		for key := 1; key <= int(keys.Load()); key++ {
			got := as[link](create(key))
			if got.URL != destination(key) || acknowledged[key] != "" && got.Code != acknowledged[key] {
				t.Errorf("retrying key %d gave %+v; it was acknowledged as %q", key, got, acknowledged[key])
			}
		}
		if links := d.admin.links(""); len(links) != int(keys.Load()) {
			t.Errorf("%d keys left %d links", keys.Load(), len(links))
		}
	})
}

var lastUse = regexp.MustCompile(`"lastUsedAt":[^,}]*`)

// fill makes links in several states, and gives a function that reads every kind of list.
func (d *deployment) fill() (lists func() string) {
	d.t.Helper()
	shop := d.account("Shop", "owner")
	changes := []string{"", "POST %s/disable", "DELETE %s", "POST %s/purge", "POST %s/block", "PATCH %s", "", ""}
	for i, change := range changes {
		code := shop.create(object{"url": fmt.Sprint(lunch, i), "tags": []string{fmt.Sprint("tag", i%2)}}).Code
		if body := (object{"reason": "why"}); change != "" {
			if strings.HasPrefix(change, "PATCH") {
				body["url"] = dinner
			}
			d.admin.ok(fmt.Sprintf(change, "/links/"+code), body)
		}
	}
	cursor := as[page[link]](shop.current("/links?limit=3")).NextCursor
	return func() string {
		// Reading the lists uses a key, and its last use moves on with each minute.
		text := lastUse.ReplaceAllString(d.admin.current("/accounts").text, "")
		for _, query := range []string{
			"", "limit=3&cursor=" + cursor, "status=active", "status=blocked", "status=purged", "tag=tag1", "q=dinner",
		} {
			text += shop.current("/links?" + query).text
		}
		return text
	}
}

func TestARebuiltDashboardAnswersAsBefore(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		lists := d.fill()
		before := lists()
		contains(t, before, dinner, `"status":"blocked"`, `"name":"Shop"`)
		contains(t, d.run("projections", "rebuild", "dashboard"), "Rebuilt dashboard")
		if after := lists(); after != before {
			t.Errorf("before:\n%s\nafter:\n%s", before, after)
		}
	})
}

func TestADeletedDashboardFileComesBackAsBefore(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	lists := d.fill()
	before := lists()
	d.api.stop()
	if err := os.Remove(filepath.Join(d.dir, "linkledger-data", "dashboard.db")); err != nil {
		t.Fatal(err)
	}
	contains(t, d.run("projections", "status"), "dashboard", "behind")
	d.startAPI()
	if after := lists(); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
	contains(t, strings.Join(strings.Fields(d.run("projections", "status")), " "), "dashboard current")
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	const body = `{"url":"https://example.org/lunch","alias":"last"}`
	conn, reply := d.dial(fmt.Sprintf("Content-Length: %d\r\nExpect: 100-continue", len(body)))
	contains(t, reply().text, "100 Continue")
	d.api.signal(syscall.SIGTERM)
	testlog.Eventually(t, "the server takes no new requests", func() bool {
		return get(t, d.api.url+"/healthz").StatusCode == 0
	})
	fmt.Fprint(conn, body)
	contains(t, reply().text, "201 Created")
	d.api.expectCleanExit()
	d.startAPI()
	d.visit("/last", http.StatusFound, lunch)
}

package e2e

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func TestRedirectsGoOnWithRedisFrozenDownEmptyOrEvicting(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		links := 0
		work := func() {
			links++
			alias := fmt.Sprint("link", links)
			d.admin.create(object{"url": lunch + alias, "alias": alias})
			d.visit("/"+alias, http.StatusFound, lunch+alias)
			d.visit("/missing", http.StatusNotFound, "")
			d.block(alias)
			d.awaitVisit("/"+alias, http.StatusUnavailableForLegalReasons, "")
		}
		d.redis.Signal(syscall.SIGSTOP)
		work()
		d.redis.Kill()
		work()
		contains(t, d.startRedirect().text(), "Redis cannot be used")
		work()
		contains(t, d.try("projections", "status").log, "resolution is unavailable")

		d.redis.Start()
		d.redis.Do("CONFIG", "SET", "maxmemory-policy", "allkeys-random", "maxmemory", "1")
		work()
		d.redis.Do("CONFIG", "SET", "maxmemory", "0")
		d.awaitProjections()
		fresh := d.startRedirect()
		for i := 1; i <= links; i++ {
			d.visit(fmt.Sprint("/link", i), http.StatusUnavailableForLegalReasons, "")
		}
		if len(d.redis.Keys("*:link?")) != links ||
			fresh.metric("visit_store_reads_total") > 0 && fresh.metric("visit_redis_failures_total") == 0 {
			t.Errorf("Redis holds %v, and a new process made %v store reads",
				d.redis.Keys("*"), fresh.metric("visit_store_reads_total"))
		}
	}, endlessBudget)
}

func TestWithTheEventStoreDownCachedLinksLastTheBudgetAndThenAnswer503(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		patient := d.startRedirect("--takedown-budget=1h")
		d.cached("menu")
		d.visit("/missing", http.StatusNotFound, "")
		d.admin.create(object{"url": dinner, "alias": "unvisited"})
		d.awaitProjections()

		bringBack := d.store.takeDown()
		down, all := time.Now(), d.redirects
		d.redirects = all[:2]
		d.expectNoRedirectPastTheBudget("menu", down)
		if got := d.visit("/menu", http.StatusServiceUnavailable, ""); got.Header.Get("Retry-After") == "" {
			t.Error("a 503 has no Retry-After")
		}
		d.visit("/readyz", http.StatusServiceUnavailable, "")
		d.visit("/healthz", http.StatusOK, "")
		d.redirects = []*process{patient}
		d.visit("/menu", http.StatusFound, lunch)
		d.awaitVisit("/unvisited", http.StatusFound, dinner) // from Redis
		d.visit("/missing", http.StatusServiceUnavailable, "")
		d.visit("/readyz", http.StatusOK, "")
		create := func() answer {
			return d.admin.call("POST /links", object{"url": lunch, "alias": "later"}, "Idempotency-Key", "k")
		}
		contains(t, create().text, `"status":503`, "store-unavailable")
		if list := d.admin.expect(http.StatusOK, "GET /links", nil); list.Header.Get("Linkledger-Stale") != "true" {
			t.Error("a list that cannot be checked is not marked stale")
		}

		bringBack()
		d.redirects = all
		testlog.Eventually(t, "a create succeeds", func() bool { return create().StatusCode == http.StatusCreated })
		d.awaitVisit("/menu", http.StatusFound, lunch)
		d.awaitVisit("/later", http.StatusFound, lunch)
		d.awaitVisit("/missing", http.StatusNotFound, "")
		d.awaitVisit("/readyz", http.StatusOK, "")
		d.awaitProjections()
	}, shortBudget)
}

func TestWithTheDashboardDownOnlyListsFail(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		link := services.StartProxy(t, d.dashboard)
		d.api.kill()
		d.worker.kill()
		d.machine = d.with("LINKLEDGER_POSTGRES=" + link.URL)
		d.startAPI()
		d.startWorker()
		mend := link.Cut()
		d.admin.create(object{"url": lunch, "alias": "menu"})
		d.visit("/menu", http.StatusFound, lunch)
		d.block("menu")
		d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
		contains(t, d.admin.expect(http.StatusServiceUnavailable, "GET /links", nil).text, "dashboard-unavailable")
		mend()
		d.awaitProjections()
		if listed := d.admin.links("status=blocked"); len(listed) != 1 || len(d.admin.history("menu")) != 2 {
			t.Errorf("afterwards the list is %+v", listed)
		}
	})
}

func TestARewindWhileEveryProcessIsDownIsFoundByTheFirstToStart(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore, endlessBudget)
	d.cached("menu")
	backup := d.head()
	d.admin.ok("PATCH /links/menu", object{"url": dinner})
	d.awaitProjections()
	for _, p := range append(d.redirects, d.api, d.worker) {
		p.kill()
	}
	rewind := "DELETE FROM events WHERE position > " + backup + "; UPDATE event_counter SET position = " + backup
	services.Exec(t, d.store.url, rewind)

	d.redirects = nil
	d.startRedirect().awaitRefusal()
	contains(t, d.try("projections", "status").log, "dashboard is halted", "resolution is halted")
	d.run("recover", "--reason", "a recovery to a point in time")
	d.awaitProjections()
	d.redirects[0].awaitReady()
	d.startRedirect()
	d.visit("/menu", http.StatusGone, "")
}

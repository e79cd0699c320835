//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// startOnCluster starts an api, a worker and a redirect process, with the log and the dashboard in one cluster.
func startOnCluster(t *testing.T, cluster *services.PostgresCluster, env ...string) *deployment {
	t.Helper()
	d := newDeployment(t, append([]string{
		"LINKLEDGER_EVENT_STORE=" + cluster.URL, "LINKLEDGER_POSTGRES=" + cluster.URL, "LINKLEDGER_CLICKS=off",
	}, env...))
	d.stack = &stack{}
	d.startAPI()
	d.startWorker()
	d.startRedirect()
	return d
}

// createEventually repeats one create through an outage.
func (d *deployment) createEventually(body object) (made link) {
	d.t.Helper()
	testlog.Eventually(d.t, "the link is made", func() bool {
		got := d.admin.call("POST /links", body, "Idempotency-Key", fmt.Sprint(body))
		if got.StatusCode == http.StatusCreated {
			made = as[link](got)
		}
		return got.StatusCode == http.StatusCreated
	})
	return made
}

func TestAFrozenPrimaryThatComesBackHidesNoBlockAndLosesNoLink(t *testing.T) {
	t.Parallel()
	cluster := services.StartPostgresCluster(t, 1, services.Synchronous)
	d := startOnCluster(t, cluster)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.visit("/menu", http.StatusFound, lunch)

	resume := cluster.Primary.Pause()
	old := cluster.Promote()
	d.visit("/menu", http.StatusFound, lunch)
	resume()
	cluster.AddStandby()
	d.createEventually(object{"url": dinner, "alias": "late"})
	d.admin.ok("POST /links/menu/block", object{"reason": "phishing"})
	d.startRedirect()
	d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	d.visit("/late", http.StatusFound, dinner)
	testlog.Eventually(t, "the dashboard has both links", func() bool {
		return len(as[page[link]](d.admin.call("GET /links", nil)).Items) == 2
	})
	if listening := old.Sessions("query LIKE 'LISTEN%'"); listening > 0 {
		t.Errorf("%d processes still listen to the old primary", listening)
	}
	for _, p := range d.processes() {
		lacks(t, p.text(), "gone back in time")
	}
}

func TestAFailOverThatLostCommitsIsCaughtAndIssuesNoCodeTwice(t *testing.T) {
	t.Parallel()
	cluster := services.StartPostgresCluster(t, 1, services.Asynchronous)
	redis := services.StartRedis(t)
	d := startOnCluster(t, cluster, "LINKLEDGER_REDIS="+redis.URL)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.current("/links")
	cluster.AwaitStandbys()
	cluster.Standbys()[0].StopReceiving()
	lost := d.admin.create(object{"url": dinner}).Code // It reserves the first IDs.
	d.admin.ok("POST /links/menu/block", object{"reason": "phishing"})
	d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	testlog.Eventually(t, "every projection is current", func() bool {
		return !strings.Contains(d.run("projections", "status"), "behind")
	})

	cluster.Primary.Kill()
	cluster.Promote()
	d.api.kill() // Its successor has seen nothing of what was lost.
	d.api = d.serve("--roles=api", "--data-dir="+t.TempDir())
	for _, p := range d.processes() {
		p.awaitRefusal()
	}
	contains(t, d.run("recover", "--reason", "a fail-over"), "brought-back", "blocked-again")
	for _, p := range d.processes() {
		p.awaitReady()
	}
	if next := d.createEventually(object{"url": lunch}).Code; next == lost {
		t.Errorf("%s was issued twice", lost)
	}
	d.awaitVisit("/"+lost, http.StatusFound, dinner)
	d.visit("/menu", http.StatusUnavailableForLegalReasons, "")
}

func TestNoCodeIsIssuedTwiceEvenIfNothingShowsThatAFailOverLostIt(t *testing.T) {
	t.Parallel()
	cluster := services.StartPostgresCluster(t, 1, services.Asynchronous)
	env := []string{"LINKLEDGER_EVENT_STORE=" + cluster.URL}
	before := embedded(t, env...)
	cluster.AwaitStandbys()
	cluster.Standbys()[0].StopReceiving()
	lost := before.admin.create(object{"url": dinner}).Code
	before.api.kill()
	cluster.Primary.Kill()
	cluster.Promote()

	after := embedded(t, env...)
	if next := after.admin.create(object{"url": lunch}).Code; next == lost {
		t.Errorf("%s was issued twice", lost)
	}
	after.visit("/"+lost, http.StatusNotFound, "")
}

func TestAFarRedirectProcessReadsItsStandbyAndKeepsTheBudget(t *testing.T) {
	t.Parallel()
	const budget = 4 * time.Second
	cluster := services.StartPostgresCluster(t, 1, services.Asynchronous)
	standby := cluster.Standbys()[0]
	d := startOnCluster(t, cluster, "LINKLEDGER_TAKEDOWN_BUDGET="+budget.String())
	farURL, cutOff := cluster.Link()
	far := d.startRedirect("--event-store="+farURL, "--event-store-replica="+standby.URL)
	d.redirects = []*process{far}
	testlog.Eventually(t, "a visit is answered from the standby", func() bool {
		code := d.admin.create(object{"url": lunch}).Code
		cluster.AwaitStandbys()
		time.Sleep(budget / 8)
		d.visit("/"+code, http.StatusFound, lunch)
		return far.metric(`visit_duration_seconds_count{source="replica"}`) > 0
	})

	d.admin.create(object{"url": lunch, "alias": "scam"})
	cluster.AwaitStandbys()
	standby.PauseReplay()
	d.admin.ok("POST /links/scam/block", object{"reason": "phishing"})
	d.admin.create(object{"url": dinner, "alias": "new"})
	d.visit("/new", http.StatusFound, dinner)
	d.visitChanged("/scam", http.StatusUnavailableForLegalReasons, "")
	d.visit("/never", http.StatusNotFound, "")

	mend := cutOff()
	d.admin.create(object{"url": dinner, "alias": "unseen"})
	d.visit("/unseen", http.StatusServiceUnavailable, "")
	time.Sleep(budget)
	for _, path := range []string{"/new", "/scam", "/unseen", "/never"} {
		d.visit(path, http.StatusServiceUnavailable, "")
	}
	mend()
	d.awaitVisit("/unseen", http.StatusFound, dinner)
	standby.Kill()
	d.visit("/"+d.admin.create(object{"url": lunch}).Code, http.StatusFound, lunch)
}

// The primary stands in for its own standby, so that the values there are overwritten as soon as they are erased.
func TestAStandbysLinksAreUnsealedAndStayErased(t *testing.T) {
	t.Parallel()
	log := services.Postgres(t)
	d := embedded(t, "LINKLEDGER_EVENT_STORE="+log, "LINKLEDGER_EVENT_STORE_REPLICA="+log,
		keyFile(t, newEncryptionKey(t)))
	d.admin.create(object{"url": lunch, "alias": "gone"})
	d.admin.create(object{"url": lunch, "alias": "moved"})
	d.admin.ok("PATCH /links/moved", object{"url": dinner})
	d.admin.expect(http.StatusOK, "POST /links/gone/erase", object{"reason": "asked"})
	d.admin.expect(http.StatusOK, "POST /links/moved/erase", object{"reason": "asked", "keepCurrent": true})
	testlog.Eventually(t, "a visit is answered from the standby", func() bool {
		code := d.admin.create(object{"url": lunch}).Code
		time.Sleep(time.Second)
		d.visit("/"+code, http.StatusFound, lunch)
		return d.api.metric(`visit_duration_seconds_count{source="replica"}`) > 0
	})
	d.visit("/gone", http.StatusGone, "")
	d.visit("/moved", http.StatusFound, dinner)
}

func TestAStandbyIsRefusedIfItHasAnotherLogAndNotIfItIsDown(t *testing.T) {
	t.Parallel()
	ours, theirs := services.Postgres(t), services.Postgres(t)
	embedded(t, "LINKLEDGER_EVENT_STORE="+theirs).api.stop()
	d := embedded(t, "LINKLEDGER_EVENT_STORE="+ours, "LINKLEDGER_EVENT_STORE_REPLICA=postgres://127.0.0.1:1/none")
	d.visit("/"+d.admin.create(object{"url": lunch}).Code, http.StatusFound, lunch)
	d.api.stop()
	d.expectRefusal("has another log", "--event-store-replica="+theirs)
}

func TestAMalformedPostgresAddressIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	const login = "postgres://user:hunter2@"
	log := "--event-store=" + login + "127.0.0.1:1/db"
	for cause, flags := range map[string][]string{
		"empty entry":         {"--event-store=" + login + "127.0.0.1:1,,127.0.0.1:2/db"},
		"port must be a":      {"--postgres=" + login + "127.0.0.1:1,127.0.0.1:two/db"},
		"invalid port":        {"--event-store=" + login + "127.0.0.1:1,127.0.0.1:99999/db"},
		"takes one host":      {log, "--event-store-replica=" + login + "127.0.0.1:1,127.0.0.1:2/db"},
		"sslmode is invalid":  {log, "--event-store-replica=" + login + "127.0.0.1:1/db?sslmode=yes"},
		"must be a URL":       {log, "--event-store-replica=user:hunter2@127.0.0.1"},
		"postgres:// URL too": {"--event-store-replica=" + login + "127.0.0.1:1/db"},
		"percent-encoded":     {log, "--event-store-replica=postgres://user:hunter2/x@127.0.0.1:1/db"},
	} {
		result := newMachine(t).try(append([]string{"serve", "--listen=127.0.0.1:0"}, flags...)...)
		if result.status == 0 {
			t.Errorf("%v was accepted", flags)
		}
		contains(t, result.log, cause)
		lacks(t, result.log, "hunter2", "waiting for the server")
	}
}

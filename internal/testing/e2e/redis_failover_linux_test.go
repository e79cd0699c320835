package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func TestAFailOverUnderRedisSentinel(t *testing.T) {
	t.Parallel()
	servers := services.StartRedisSentinel(t)
	d := startOnRedis(t, servers.URL)
	d.expectToOutliveThePrimary(&servers.ReplicatedRedis)
}

func TestAFailOverAndAMoveOfSlotsInRedisCluster(t *testing.T) {
	t.Parallel()
	cluster := services.StartRedisCluster(t)
	d := startOnRedis(t, cluster.URL)
	expectNoStart(t, "--redis", cluster.Primary().URL, "redis+cluster://")
	testlog.Eventually(t, "the click stream exists", func() bool { return len(cluster.Keys("*:clicks")) == 1 })
	cluster.Key = cluster.Keys("*:clicks")[0]
	d.expectToOutliveThePrimary(&cluster.ReplicatedRedis)
	for _, primary := range cluster.Primaries() {
		if len(primary.Keys("*:links1:*")) == 0 || len(primary.Keys("*:limit:*")) == 0 {
			t.Errorf("a node lacks links or limits: it has %v", primary.Keys("*"))
		}
	}

	cluster.BeginMove(cluster.Slot(cluster.Key)).Finish()
	move := cluster.BeginMove(cluster.Slot(cluster.Keys("*:link1")[0]))
	d.block("link1")
	d.redirects[0].clickMenu(5)
	move.Finish()
	d.awaitVisit("/link1", http.StatusUnavailableForLegalReasons, "")
	d.awaitCurrentClicks(20)
	d.reconcile(0, nil)
}

func TestAProcessServesWhileItsSentinelsOrItsClusterAreDown(t *testing.T) {
	t.Parallel()
	d := embedded(t,
		"LINKLEDGER_REDIS=redis+cluster://"+services.FreeAddress(t),
		"LINKLEDGER_CLICK_STREAM=redis+sentinel://"+services.FreeAddress(t)+"/links",
		"LINKLEDGER_RATE_LIMITS=on",
	)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.visit("/menu", http.StatusFound, lunch)
	d.api.kill() // A stop would wait for the click to be published.
}

// startOnRedis starts one process of every role, and a second that only redirects.
func startOnRedis(t *testing.T, url string) *deployment {
	t.Helper()
	d := embedded(t,
		"LINKLEDGER_REDIS="+url,
		"LINKLEDGER_EVENT_STORE="+services.Postgres(t),
		"LINKLEDGER_RATE_LIMITS=on",
		"LINKLEDGER_TRUSTED_PROXIES=127.0.0.1",
		"LINKLEDGER_MISS_LIMIT=2/h",
	)
	d.startRedirect()
	return d
}

func (d *deployment) expectToOutliveThePrimary(servers *services.ReplicatedRedis) {
	d.t.Helper()
	d.admin.create(object{"url": lunch, "alias": "menu"})
	for i := range 20 {
		d.admin.create(object{"url": lunch, "alias": fmt.Sprint("link", i)})
	}
	d.visit("/link0", http.StatusFound, lunch)
	d.redirects[1].clickMenu(5)
	d.awaitCurrentClicks(5)

	servers.KillPrimaryAndLose(func() {
		d.block("link0")
		d.awaitVisit("/link0", http.StatusUnavailableForLegalReasons, "")
	})
	for _, p := range d.redirects {
		p.clickMenu(5)
	}
	d.startRedirect()
	d.visit("/link0", http.StatusUnavailableForLegalReasons, "")
	d.admin.create(object{"url": lunch, "alias": "after"})
	d.visit("/after", http.StatusFound, lunch)
	d.awaitCurrentClicks(15)
	d.expectSharedLimits()

	d.reconcile(0, nil)
	d.run("projections", "rebuild", "resolution")
	contains(d.t, d.run("projections", "status"), "resolution")
	d.reconcile(0, nil)
	if records := servers.Keys("*:links1:*"); len(records) != 22 {
		d.t.Errorf("after a rebuild, Redis holds %v", records)
	}
}

// expectSharedLimits has one process refuse many addresses for what another has seen of them. A call to Redis that a
// busy machine delays is counted locally, so it may take more tries than that.
func (d *deployment) expectSharedLimits() {
	d.t.Helper()
	tries, refused := 0, 0
	testlog.Eventually(d.t, "limits are shared", func() bool {
		tries++
		from := []string{"X-Forwarded-For", fmt.Sprintf("2001:db8:%x::1", tries)}
		for range 2 {
			d.redirects[0].click("GET", "/guess", from...)
		}
		if d.redirects[1].click("GET", "/guess", from...) == http.StatusTooManyRequests {
			refused++
		}
		return refused == 50
	})
}

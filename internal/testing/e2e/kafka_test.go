package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"linkledger/internal/testing/fakekafka"
	"linkledger/internal/testing/testlog"
)

func TestClicksThroughKafkaCountOnceThroughAKilledWorkerAndAnOutage(t *testing.T) {
	t.Parallel()
	const each, lag = 500, `click_lag_seconds{stage="stream"}`
	cluster := fakekafka.Start(t)
	d := startStack(t, postgresStore, "LINKLEDGER_CLICK_STREAM="+cluster.URL(), "LINKLEDGER_REDIS=", endlessBudget)
	for _, alias := range []string{"link0", "link1", "link2", "link3", "link4"} {
		d.admin.create(object{"url": lunch, "alias": alias})
	}
	d.flood(each)
	d.admin.awaitStats("/stats", 2*each, 0)

	// The worker is killed while it holds messages that it cannot store.
	d.clickhouse.Kill()
	d.flood(each)
	testlog.Eventually(t, "the lag shows", func() bool { return d.worker.metric(lag) > 1 })
	d.worker.kill()
	d.clickhouse.Start()
	cluster.Write(&kgo.Record{Topic: "clicks", Value: []byte("nonsense")})

	cluster.Stop()
	contains(t, d.startRedirect().text(), "starting without a store")
	d.flood(each)
	cluster.Restart()
	d.startWorker()
	d.admin.awaitStats("/stats", 7*each, 0)
	testlog.Eventually(t, "the lag is gone", func() bool { return d.worker.metric(lag) == 0 })
	if expired := d.worker.metric("click_messages_expired_total"); expired != 0 {
		t.Errorf("%v messages are said to have expired", expired)
	}

	d.replayAndDiscardPoison("nonsense")
	d.admin.awaitStats("/stats", 7*each, 0)
	d.awaitOneVisitor()

	refused := func(m machine, want string, flags ...string) {
		t.Helper()
		got := m.try(serveOnFreePorts(flags...)...)
		if got.status == 0 || !strings.Contains(got.log, want) || strings.Contains(got.log, "hunter2") {
			t.Errorf("serve %v exited with %d and said %q, want %q", flags, got.status, got.log, want)
		}
	}
	refused(d.machine, "share the visitors' key in clickhouse", "--roles=redirect", "--redis="+d.redis.URL)
	refused(d.machine, "needs --redis or --clickhouse", "--roles=redirect", "--clickhouse=")
	refused(newMachine(t), "the click stream (--click-stream) serves the log", "--click-stream="+cluster.URL())
	refused(newMachine(t), `unknown option "ssl"`, "--click-stream=kafka://me:hunter2@"+cluster.Brokers+"/t?ssl=1")

	// The visitors' key moves from ClickHouse to Redis.
	d.redirects = nil
	for range 2 {
		d.startRedirect("--redis="+d.redis.URL, "--click-stream="+cluster.URL()+"?visitor-key=redis")
	}
	d.awaitOneVisitor()
	if len(d.redis.Keys("*visitor-key*")) == 0 || len(d.redis.Keys("*:clicks")) > 0 {
		t.Errorf("Redis has the keys %v", d.redis.Keys("*"))
	}
}

// replayAndDiscardPoison expects one bad message in the poison queue, which comes back when it is replayed.
func (d *deployment) replayAndDiscardPoison(payload string) {
	d.t.Helper()
	awaitPoison := func(otherThan string) string {
		var queue page[struct{ ID string }]
		testlog.Eventually(d.t, "the bad message is set aside", func() bool {
			queue = decode[page[struct{ ID string }]](d.t, d.run("poison", "--json"))
			return len(queue.Items) == 1 && queue.Items[0].ID != otherThan
		})
		// Until its offset is committed, it may be set aside again.
		testlog.Eventually(d.t, "nothing waits", func() bool {
			got := d.admin.call("GET /stats", nil)
			return got.StatusCode == http.StatusOK && got.Header.Get("Linkledger-Stale") == ""
		})
		return queue.Items[0].ID
	}
	first := awaitPoison("")
	contains(d.t, d.run("poison", "replay"), payload)
	d.run("poison", "discard", awaitPoison(first))
	if left := d.run("poison", "list"); left != "" {
		d.t.Errorf("the queue still holds %s", left)
	}
}

// awaitOneVisitor waits until the redirect processes have agreed on a key, so that one person at all of them is one.
func (d *deployment) awaitOneVisitor() {
	d.t.Helper()
	testlog.Eventually(d.t, "one person counts as one visitor", func() bool {
		code := d.admin.create(object{"url": lunch}).Code
		for _, p := range d.redirects {
			p.click(http.MethodGet, "/"+code)
		}
		path := "/links/" + code + "/stats"
		d.admin.awaitStats(path, len(d.redirects), 0)
		return as[struct{ Visitors int }](d.admin.call("GET "+path, nil)).Visitors == 1
	})
}

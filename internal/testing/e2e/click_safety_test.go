package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

const staleWarning = "Some clicks have not been counted yet"

// consolePage gives a page of the console as the admin sees it.
func (d *deployment) consolePage(path string) string {
	d.t.Helper()
	admin, _ := d.signIn("/console", adminKey)
	return admin.get(http.StatusOK, path).text
}

func (d *deployment) statsAreStale() bool {
	d.t.Helper()
	return d.admin.expect(http.StatusOK, "GET /links/menu/stats", nil).Header.Get("Linkledger-Stale") != ""
}

// awaitCurrentClicks waits until menu has its clicks and no stale mark.
func (d *deployment) awaitCurrentClicks(clicks int) {
	d.t.Helper()
	d.admin.awaitStats("/links/menu/stats", clicks, 0)
	testlog.Eventually(d.t, "the statistics are current", func() bool { return !d.statsAreStale() })
	d.admin.awaitStats("/links/menu/stats", clicks, 0)
}

func (p *process) clickMenu(times int) {
	p.t.Helper()
	for range times {
		if status := p.click("GET", "/menu"); status != http.StatusFound {
			p.t.Fatalf("a visit answered %d", status)
		}
	}
}

// restartWith stops the one process of an embedded deployment, and starts it with more settings.
func (d *deployment) restartWith(env ...string) {
	d.t.Helper()
	d.api.stop()
	d.machine = d.with(env...)
	d.startAPI()
}

func TestARollUpWaitsForOldClicksInTheStream(t *testing.T) {
	t.Parallel()
	redis := services.StartRedis(t)
	d := embedded(t, "LINKLEDGER_REDIS="+redis.URL, "LINKLEDGER_CLICK_RETENTION=30d")
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.api.clickMenu(1)
	d.awaitCurrentClicks(1)
	d.api.stop()
	old := clicks.Click{ID: uuid.New(), Code: "menu", Time: time.Now().Add(-5 * 24 * time.Hour)}
	redis.Do("XADD", redis.Keys("*:clicks")[0], "*", "payload", clicks.Encode([]clicks.Click{old}))
	d.machine = d.with("LINKLEDGER_CLICK_RETENTION=1d")
	d.startAPI()
	d.awaitCurrentClicks(2)
}

func TestClicksFollowAChangeOfClickStore(t *testing.T) {
	t.Parallel()
	server := services.StartClickHouse(t)
	withClickHouse, withSQLite := "LINKLEDGER_CLICKHOUSE="+server.URL, "LINKLEDGER_CLICKHOUSE="
	d := embedded(t)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.api.clickMenu(3)

	// ClickHouse is added while it is down, and a backup still holds the clicks.
	server.Kill()
	d.restartWith(withClickHouse)
	contains(t, d.consolePage("/status"), "being moved to ClickHouse")
	file := filepath.Join(t.TempDir(), "backup")
	d.run("backup", file)
	drill := newDeployment(t, nil)
	drill.run("restore", file)
	drill.startAPI()
	drill.awaitCurrentClicks(3)

	server.Start()
	d.api.clickMenu(1)
	d.awaitCurrentClicks(4)
	if _, err := os.Stat(filepath.Join(d.dir, "linkledger-data", "clicks.db")); !os.IsNotExist(err) {
		t.Errorf("clicks.db is still there: %v", err)
	}

	// It is dropped, so the figures are marked. It is put back, and nothing is missing.
	d.restartWith(withSQLite)
	d.api.clickMenu(2)
	if !d.statsAreStale() || d.api.metric("clicks_elsewhere") != 1 {
		t.Error("without ClickHouse, the statistics pass for whole")
	}
	contains(t, d.consolePage("/status"), "lack the clicks in ClickHouse")
	d.restartWith(withClickHouse)
	d.awaitCurrentClicks(6)

	// It is dropped for good.
	d.restartWith(withSQLite)
	contains(t, d.run("clicks", "forget"), "without the clicks in ClickHouse")
	d.awaitCurrentClicks(0)
}

func TestAStopKeepsTheClicksThatTheStoreCannotTake(t *testing.T) {
	t.Parallel()
	server := services.StartClickHouse(t)
	d := embedded(t, "LINKLEDGER_CLICKHOUSE="+server.URL)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	server.Kill()
	d.api.clickMenu(5)
	// The second stop comes while the first one's clicks are on their way to the store.
	d.restartWith()
	d.api.clickMenu(2)
	d.restartWith()
	server.Start()
	d.awaitCurrentClicks(7)

	// With nowhere to keep them, the stop is not a clean one.
	spool := filepath.Join(d.dir, "linkledger-data", "unsent-clicks")
	if err := os.RemoveAll(spool); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(spool, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	server.Kill()
	d.api.clickMenu(1)
	d.api.signal(syscall.SIGTERM)
	<-d.api.exited
	if d.api.cmd.ProcessState.ExitCode() == 0 || !strings.Contains(d.api.text(), "up to 1 clicks are lost") {
		t.Errorf("it exited with %v", d.api.cmd.ProcessState)
	}
}

func TestRedirectProcessesThatShareAFolderKeepTheirClicksWhileRedisIsDown(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.redis.Kill()
	for _, redirect := range d.redirects[:2] {
		redirect.clickMenu(3)
		redirect.signal(syscall.SIGTERM)
	}
	for _, redirect := range d.redirects[:2] {
		redirect.expectCleanExit()
	}
	if !d.statsAreStale() {
		t.Error("the statistics pass for whole")
	}
	d.redis.Start()
	d.startRedirect()
	d.awaitCurrentClicks(6)
}

func TestFiguresAreMarkedWhileNoWorkerStoresClicks(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.redirects[0].clickMenu(1)
	d.awaitCurrentClicks(1)
	d.admin.current("/links")
	d.worker.stop()
	if d.statsAreStale() {
		t.Error("the statistics are marked, though no click is waiting")
	}

	d.redirects[0].clickMenu(2)
	testlog.Eventually(t, "the clicks are published", func() bool {
		return d.redirects[0].metric("clicks_published_total") == 3
	})
	if !d.statsAreStale() || d.admin.call("GET /stats", nil).Header.Get("Linkledger-Stale") == "" {
		t.Error("the statistics pass for whole")
	}
	contains(t, d.admin.call("GET /links", nil).text, `"clickTotals":"stale"`)
	contains(t, d.try("stats", "menu", "--server", d.api.url).log, "not been counted yet")
	contains(t, d.try("links", "list", "--server", d.api.url).log, "not been counted yet")
	contains(t, d.consolePage("/stats"), staleWarning)
	contains(t, d.consolePage("/links/menu"), staleWarning)
	contains(t, d.consolePage("/links"), "1 or more")

	d.worker = d.serve("--roles=worker")
	d.awaitCurrentClicks(3)
	lacks(t, d.consolePage("/stats"), staleWarning)
}

func TestAnExportNeverWritesZeroForClicksThatItCouldNotRead(t *testing.T) {
	t.Parallel()
	server := services.StartClickHouse(t)
	d := embedded(t, "LINKLEDGER_CLICKHOUSE="+server.URL)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.api.clickMenu(2)
	d.awaitCurrentClicks(2)
	contains(t, d.run("export", "--format=jsonl", "--server", d.api.url), `"clicks":2`)

	server.Kill()
	contains(t, d.admin.call("GET /links", nil).text, `"clickTotals":"unavailable"`)
	failed := d.try("export", "--server", d.api.url)
	if failed.status == 0 || strings.Contains(failed.out, "menu") {
		t.Errorf("the export exited with %d, and wrote %q", failed.status, failed.out)
	}
	contains(t, failed.log, "click store did not answer", "--without-clicks")

	for format, want := range map[string]string{"csv": ",,0,default,menu,", "jsonl": `"clicks":null`} {
		text := d.run("export", "--without-clicks", "--format", format, "--server", d.api.url)
		contains(t, text, want)
		other := embedded(t)
		other.run("import", other.write("export", text), "--server", other.api.url)
		other.visit("/menu", http.StatusFound, lunch)
	}
}

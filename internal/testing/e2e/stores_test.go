package e2e

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func (m machine) dataDir() string { return filepath.Join(m.dir, "linkledger-data") }

// expectRefusal starts a server that must exit at once, and say why.
func (m machine) expectRefusal(cause string, flags ...string) string {
	m.t.Helper()
	result := m.try(append([]string{"serve", "--listen=127.0.0.1:0"}, flags...)...)
	if result.status != 1 {
		m.t.Errorf("serve %v exited with %d: %s%s", flags, result.status, result.out, result.log)
	}
	contains(m.t, result.log, cause, "Nothing was changed")
	return result.log
}

func copyFiles(t testing.TB, from, to, pattern string) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(from, pattern))
	noError(t, err)
	noError(t, os.MkdirAll(to, 0o700))
	for _, path := range paths {
		noError(t, os.WriteFile(filepath.Join(to, filepath.Base(path)), []byte(readFile(t, path)), 0o600))
	}
}

// moveAway takes files out of a folder. Putting them back replaces any that have taken their names.
func moveAway(t testing.TB, dir, pattern string) (putBack func()) {
	t.Helper()
	remove := func() {
		paths, err := filepath.Glob(filepath.Join(dir, pattern))
		noError(t, err)
		for _, path := range paths {
			noError(t, os.Remove(path))
		}
	}
	aside := t.TempDir()
	copyFiles(t, dir, aside, pattern)
	remove()
	return func() {
		remove()
		copyFiles(t, aside, dir, pattern)
	}
}

// digestsOf gives a digest of each file at the top of a folder.
func digestsOf(t testing.TB, dir string) map[string][sha256.Size]byte {
	t.Helper()
	entries, err := os.ReadDir(dir)
	noError(t, err)
	digests := map[string][sha256.Size]byte{}
	for _, entry := range entries {
		if !entry.IsDir() {
			digests[entry.Name()] = sha256.Sum256([]byte(readFile(t, filepath.Join(dir, entry.Name()))))
		}
	}
	return digests
}

// usedFolder gives a stopped instance with the link menu, which has one click.
func usedFolder(t *testing.T) *deployment {
	t.Helper()
	d := embedded(t)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.api.click(http.MethodGet, "/menu")
	d.admin.awaitStats("/links/menu/stats", 1, 0)
	d.api.stop()
	return d
}

func TestAUsedFolderWithNoLogIsLeftAlone(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve().stop()
	putBack := moveAway(t, m.dataDir(), "events.db*")
	before := digestsOf(t, m.dataDir())
	contains(t, m.expectRefusal("has no log"), "dashboard.db", "events.db", "--take-over")
	if after := digestsOf(t, m.dataDir()); !maps.Equal(before, after) {
		t.Errorf("the folder changed from %x to %x", before, after)
	}

	for _, name := range []string{"*.db*", "served-log.json"} {
		defer moveAway(t, m.dataDir(), name)()
	}
	m.expectRefusal("has the admin key of a log")
	putBack()
}

func TestAnotherLogsFileIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many servers, one after another")
	}
	t.Parallel()
	ours, other := usedFolder(t), usedFolder(t)
	for _, name := range []string{"events.db", "dashboard.db", "audit.db", "side.db", "clicks.db", "served-log.json"} {
		putBack := moveAway(t, ours.dataDir(), name+"*")
		copyFiles(t, other.dataDir(), ours.dataDir(), name+"*")
		before := digestsOf(t, ours.dataDir())
		ours.expectRefusal("do not belong together")
		contains(t, ours.try("projections", "rebuild", "dashboard").log, "do not belong together")
		if after := digestsOf(t, ours.dataDir()); !maps.Equal(before, after) {
			t.Errorf("with another log's %s, the folder changed", name)
		}
		putBack()
	}
	ours.startAPI()
	ours.admin.awaitStats("/links/menu/stats", 1, 0)
}

func TestAnotherLogsBackupLendsNoClicks(t *testing.T) {
	t.Parallel()
	ours, other := usedFolder(t), usedFolder(t)
	theirs, own := filepath.Join(other.dir, "backup"), filepath.Join(ours.dir, "backup")
	other.run("backup", theirs)
	ours.run("backup", own)
	moveAway(t, ours.dataDir(), "clicks.db*")
	contains(t, ours.try("restore", theirs, "--only-clicks").log, "do not belong together")
	ours.run("restore", own, "--only-clicks")
	ours.startAPI()
	ours.admin.awaitStats("/links/menu/stats", 1, 0)
}

func TestProductionsServersAreNotTakenByAnotherLog(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		d.admin.create(object{"url": lunch, "alias": "menu"})
		d.awaitProjections()
		other := usedFolder(t)
		for flag, url := range map[string]string{
			"--postgres": d.dashboard, "--clickhouse": d.clickhouse.URL,
			"--redis": d.redis.URL, "--click-stream": d.redis.URL,
		} {
			contains(t, newMachine(t).expectRefusal("has no log", flag, url), "("+flag+")")
			contains(t, other.expectRefusal("but the event store", flag, url), "("+flag+")")
		}
		if links := d.admin.links(""); len(links) != 1 || d.clickhouse.Query("SELECT code FROM links") != "menu" {
			t.Errorf("production lists %v, or its link views changed", links)
		}
	})
}

func TestAStoreThatIsDownStopsNothingAndIsCheckedBeforeUse(t *testing.T) {
	t.Parallel()
	production := startStack(t, postgresStore)
	production.admin.create(object{"url": lunch, "alias": "menu"})
	production.redirects[0].click(http.MethodGet, "/menu")
	production.admin.awaitStats("/links/menu/stats", 1, 0)
	production.awaitProjections()

	d := usedFolder(t)
	var reconnects []func()
	for name, url := range map[string]string{
		"POSTGRES": production.dashboard, "CLICKHOUSE": production.clickhouse.URL, "REDIS": production.redis.URL,
	} {
		proxy := services.StartProxy(t, url)
		reconnects = append(reconnects, proxy.Cut())
		d.machine = d.with(fmt.Sprintf("LINKLEDGER_%s=%s", name, proxy.URL))
	}
	d.startAPI()
	d.visit("/menu", http.StatusFound, lunch)
	for _, reconnect := range reconnects {
		reconnect()
	}
	testlog.Eventually(t, "each store is found to be another log's", func() bool {
		return strings.Count(d.api.text(), "as if it were down") == 5 && d.api.metric("store_of_another_log") == 1
	})
	d.admin.expect(http.StatusServiceUnavailable, "GET /links", nil)
	d.admin.expect(http.StatusServiceUnavailable, "GET /links/menu/stats", nil)
	d.admin.ok("POST /links/menu/block", object{"reason": "phishing"})
	d.visit("/menu", http.StatusUnavailableForLegalReasons, "")

	production.admin.awaitStats("/links/menu/stats", 1, 0)
	if links := production.admin.links("status=active"); len(links) != 1 {
		t.Errorf("production lists %v", links)
	}
	production.run("audit", "reconcile")
}

func TestADashboardThatIsDownAtTheStartIsAdoptedLater(t *testing.T) {
	t.Parallel()
	proxy := services.StartProxy(t, services.Postgres(t))
	reconnect := proxy.Cut()
	d := embedded(t, "LINKLEDGER_POSTGRES="+proxy.URL)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.expect(http.StatusServiceUnavailable, "GET /links", nil)
	reconnect()
	testlog.Eventually(t, "the link is listed", func() bool {
		return strings.Contains(d.admin.call("GET /links", nil).text, `"menu"`)
	})
}

func TestOrdinaryEventsRaiseNoAlarm(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		d.admin.create(object{"url": lunch, "alias": "menu"})
		d.awaitProjections()
		for i, happen := range []func(){
			func() { d.redis.Do("FLUSHALL") },
			func() { // Redis comes back from an old snapshot.
				d.redis.Do("SAVE")
				d.admin.create(object{"url": dinner})
				d.awaitProjections()
				d.redis.Kill()
				d.redis.Start()
			},
			func() { // The event store fails over, and loses nothing.
				bringBack := d.store.takeDown()
				d.admin.call("POST /links", object{"url": dinner})
				bringBack()
			},
			func() { // The read models lag, and then a new worker joins from a new machine.
				d.worker.stop()
				d.admin.create(object{"url": dinner})
				d.startRedirect()
				d.worker = d.serve("--roles=worker", "--data-dir="+t.TempDir())
			},
			func() { d.run("projections", "rebuild", "dashboard") },
		} {
			happen()
			alias := fmt.Sprint("after-", i)
			testlog.Eventually(t, "a link is made", func() bool {
				return d.admin.call("POST /links", object{"url": lunch, "alias": alias}, "Idempotency-Key", alias).
					StatusCode == http.StatusCreated
			})
			d.awaitVisit("/"+alias, http.StatusFound, lunch)
			d.awaitProjections()
		}
		for _, p := range d.processes() {
			lacks(t, p.text(), "not serving the log", "do not belong together")
		}
	})
}

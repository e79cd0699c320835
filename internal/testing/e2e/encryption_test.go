package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const keyFileFlag = "--encryption-key-file"

func newEncryptionKey(t testing.TB) string {
	t.Helper()
	return strings.TrimSpace(newMachine(t).run("encryption-key"))
}

// keyFile gives the setting for a new file that holds some keys.
func keyFile(t testing.TB, keys ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keys")
	noError(t, os.WriteFile(path, []byte(strings.Join(keys, "\n")+"\n"), 0o600))
	return "LINKLEDGER_ENCRYPTION_KEY_FILE=" + path
}

// expectSealed searches all but ClickHouse and the side table, which are not sealed. Nor are hosts in the dashboard,
// or tags, and finding those shows that the search works.
func (d *deployment) expectSealed(planted markers) {
	d.t.Helper()
	d.awaitEveryProjection()
	_, found := d.backUp()
	found = joined(found, d.stores())
	if d.stack != nil {
		found = joined(found, tableFilesOf(d.t, d.dashboard))
		if !strings.HasPrefix(d.store.url, "esdb") {
			found = joined(found, tableFilesOf(d.t, d.store.url))
		}
		found.expectAll(d.t, "Redis", markers{":links"})
	}
	found = found.except("ClickHouse", theSideTable)
	found.expectNone(d.t, planted.without("host", "tag", "contact"))
	found.except(theDashboard).expectNone(d.t, planted.with("host"))
	found.except(theBackup).expectNone(d.t, planted.with("contact"))
	found.expectAll(d.t, theLog, planted.with("tag"))
	found.expectAll(d.t, theBackup, planted.with("tag"))
	found.expectAll(d.t, theDashboard, planted.with(live+"urlhost", live+"tag"))
}

func TestEncryptionLeavesNoMarkerAtRestAndEverythingWorks(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		c := d.openCast()
		menu, gone := c.plant("menu"), c.plant("gone")
		menu.addPastPassword()
		d.expectSealed(slices.Concat(menu.markers, gone.markers))

		answers := d.admin.answers("admin", []subject{menu.subject()})
		answers.expectAll(t, "API", menu.markers.without(passwordHashMarker))
		answers.expectAll(t, "export", menu.markers.with(live))
		answers.expectAll(t, "/stats", menu.markers.with("campaign"))
		menu.expectFound(past, true)
		menu.expectFound(live, true)
		// A new process has nothing cached, and so must open what is stored.
		if d.stack != nil {
			d.startRedirect()
		}
		menu.awaitRedirect()
		first := c.owner.create(object{"url": lunch})
		again := c.owner.call("POST /links", object{"url": lunch, "reuseExisting": true})
		if as[link](again).Code != first.Code {
			t.Errorf("reuseExisting passed over %s: %s", first.Code, again.text)
		}

		proofs := d.keepProofs("gone")
		contains(t, proofs.verifyEvidence(d, "gone"), gone.mark(live, "urlpath"))
		d.erase("gone", false)
		d.awaitErasures()
		expectErased(t, joined(d.stores(), d.admin.answers("admin", []subject{gone.subject()})), gone.markers)
		contains(t, proofs.expectToStand(d), saysErased)
		d.expectRebuildsToChangeNothing()
		d.expectSealed(menu.markers)
		menu.awaitRedirect()
	}, keyFile(t, newEncryptionKey(t)))
}

func TestASealedLogIsRecoveredFromItsReadModels(t *testing.T) {
	t.Parallel()
	keys := keyFile(t, newEncryptionKey(t))
	t.Run("recover on the full stack", func(t *testing.T) {
		d := startStack(t, postgresStore, keys)
		shop := d.beforeTheLoss()
		putBack := d.snapshotLog()
		lost := d.makeLoss(shop)
		putBack()
		for _, p := range d.processes() {
			p.awaitRefusal()
		}
		d.expectRecovered(lost, d.recover())
		d.stores().named(theLog, theDashboard, "Redis").expectNone(t, markers{lunch, dinner})
	})
	t.Run("take over a folder", func(t *testing.T) {
		d := embedded(t, keys)
		shop := d.beforeTheLoss()
		backup, _ := d.backUp()
		lost := d.makeLoss(shop)
		d.api.stop()
		moveAway(t, d.dataDir(), "events.db*")
		listed := d.run("restore", backup, "--take-over")
		d.startAPI()
		d.expectRecovered(lost, listed)
		d.stores().named(theLog, theDashboard).expectNone(t, markers{lunch, dinner})
	})
}

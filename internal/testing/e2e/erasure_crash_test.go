package e2e

import (
	"net/http"
	"testing"
)

func TestAnErasureIsFinishedAfterACrashOnSQLite(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	gone := d.openCast().plant("gone")
	// SQLite has no process without a worker. But that waits half a second before it overwrites anything.
	d.erase("gone", false)
	d.api.kill()
	_, backedUp := d.backUp()
	backedUp.expectNone(t, gone.markers.without("tag"))

	d.startAPI()
	d.expectToBeFinished(gone)
}

func TestAnErasureNeedsNoWorkerToMaskAndIsFinishedByALaterOne(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	gone := d.openCast().plant("gone")
	d.awaitProjections()
	d.worker.kill()
	d.erase("gone", false)
	d.api.kill()

	d.startAPI()
	contains(t, d.erasuresRow(), "Waiting for")
	d.stores().expectAll(t, theLog, gone.markers.without("contact"))
	d.awaitVisit("/gone", http.StatusGone, "")
	_, masked := d.backUp()
	for _, path := range []string{"/links/gone", "/links/gone/history?limit=1000", "/audit/log?limit=1000"} {
		masked.add(path, d.admin.everyPage(path))
	}
	joined(masked, d.visitsTo("gone")).expectNone(t, gone.markers.without("tag"))

	d.startWorker()
	d.expectToBeFinished(gone)
}

func (d *deployment) expectToBeFinished(erased *plantedLink) {
	d.t.Helper()
	d.awaitErasures()
	expectErased(d.t, joined(d.stores(), d.admin.answers("admin", []subject{erased.subject()})), erased.markers)
	d.reconcile(0, nil)
}

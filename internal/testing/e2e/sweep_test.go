package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"linkledger/internal/testing/testlog"
)

// fillDomain makes links to subdomains of bad.example.
func (c client) fillDomain(count int) {
	c.d.t.Helper()
	for made := 0; made < count; made += 500 {
		items := make([]object, 500)
		for i := range items {
			items[i] = object{"url": fmt.Sprintf("https://n%d.bad.example/%d", i%7, made+i)}
		}
		lacks(c.d.t, c.expect(http.StatusOK, "POST /bulk/links", object{"links": items}).text, `"problem"`)
	}
}

type sweep struct {
	Status string
	Links  int
}

func (d *deployment) awaitSweep(id, what string, reached func(sweep) bool) (state sweep) {
	d.t.Helper()
	last := sweep{Links: -1}
	// Each step has a time limit of its own, so that a slow machine fails only if the sweep stops moving.
	for !reached(state) {
		testlog.Eventually(d.t, "the sweep is "+what, func() bool {
			state = as[sweep](d.admin.call("GET /sweeps/"+id, nil))
			return state != last
		})
		last = state
	}
	return state
}

// It does not run in parallel, since it keeps both cores busy.
func TestASweepOfTenThousandLinksSurvivesCrashesAndIsUndoneAlone(t *testing.T) {
	const size = 10_000
	d := startStack(t, postgresStore)
	shop, desk := d.account("Shop", "owner"), d.account("Desk", "reviewer")
	shop.create(object{"url": "https://bad.example/", "alias": "court"})
	shop.create(object{"url": "https://notbad.example/", "alias": "near"})
	desk.ok("POST /links/court/block", object{"reason": "A court order"})
	shop.fillDomain(size)
	desk.current("/links?limit=1")
	counted := desk.expect(http.StatusOK, "POST /sweeps", object{"domain": "bad.example", "dryRun": true})
	dryRun := as[struct{ Count int }](counted)
	if dryRun.Count != size+1 || len(desk.links("status=blocked")) != 1 {
		t.Fatalf("the dry run found %d links, or blocked some", dryRun.Count)
	}

	id := desk.make("/sweeps", object{"domain": "bad.example", "reason": "A phishing host"})
	d.awaitSweep(id, "under way", func(s sweep) bool { return s.Links >= size*2/5 })
	d.worker.kill()
	// Newer than everything that the first pass has listed.
	shop.create(object{"url": "https://bad.example/late", "alias": "late"})
	afterCrash := as[sweep](desk.call("GET /sweeps/"+id, nil))
	if afterCrash.Status != "running" {
		t.Fatalf("the sweep was %+v before the crash could matter", afterCrash)
	}
	d.startWorker()
	d.awaitSweep(id, "finished", func(s sweep) bool { return s.Status == "finished" })
	d.awaitVisit("/late", http.StatusUnavailableForLegalReasons, "")
	if active := desk.links("status=active"); len(active) != 1 || active[0].Code != "near" {
		t.Fatalf("%d links are still active", len(active))
	}
	shop.make("/links/late/appeals", object{"statement": "Mine is fine"})
	if len(desk.appeals("status=open&sweep="+id)) != 1 || len(desk.appeals("sweep=0")) != 0 {
		t.Error("appeals cannot be told apart by sweep")
	}

	desk.expect(http.StatusOK, "POST /sweeps/"+id+"/undo", object{"reason": "The host was cleaned"})
	testlog.Eventually(t, "the undo is under way", func() bool {
		return len(as[page[link]](desk.call("GET /links?status=active&limit=2", nil)).Items) == 2
	})
	d.worker.kill()
	d.startWorker()
	d.awaitSweep(id, "undone", func(s sweep) bool { return s.Status == "undone" })
	blocked := desk.links("status=blocked")
	if len(blocked) != 1 || len(blocked[0].Blocks) != 1 || blocked[0].Blocks[0].Reason != "A court order" ||
		len(desk.appeals("status=closed")) != 1 {
		t.Fatalf("after the undo, %d links are blocked", len(blocked))
	}
	for _, l := range desk.links("domain=n3.bad.example&limit=1000") {
		if l.Revision != 2 {
			t.Fatalf("%s was not blocked once and unblocked once: %s", l.Code, typesOf(desk.history(l.Code)))
		}
	}
	if state := as[sweep](desk.call("GET /sweeps/"+id, nil)); state.Links != size+2 {
		t.Errorf("the sweep is %+v", state)
	}
}

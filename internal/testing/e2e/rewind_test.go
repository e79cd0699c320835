package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// processes gives every running process of a deployment.
func (d *deployment) processes() []*process {
	if d.stack == nil {
		return []*process{d.api}
	}
	return append([]*process{d.api, d.worker}, d.redirects...)
}

// awaitRefusal waits until a process has stopped serving the log.
func (p *process) awaitRefusal() {
	p.t.Helper()
	testlog.Eventually(p.t, "the log is not served", func() bool { return p.metric("log_not_served") == 1 })
	for path, want := range map[string]int{"/readyz": 503, "/menu": 503, "/api/v1/links": 503, "/healthz": 200} {
		if got := get(p.t, p.url+path); got.StatusCode != want {
			p.t.Errorf("%s answered %d, want %d", path, got.StatusCode, want)
		}
	}
}

func (p *process) awaitReady() {
	p.t.Helper()
	testlog.Eventually(p.t, "the log is served", func() bool {
		return get(p.t, p.url+"/readyz").StatusCode == http.StatusOK
	})
}

// snapshotLog gives a function that puts the log back to what it is now. On SQLite, that takes a stop and a start.
func (d *deployment) snapshotLog() (putBack func()) {
	d.t.Helper()
	if d.stack != nil {
		putBack := d.store.snapshot()
		return func() {
			d.awaitProjections()
			bringBack := d.store.takeDown()
			putBack()
			bringBack()
		}
	}
	d.api.stop()
	copyBack := moveAway(d.t, d.dataDir(), "events.db*")
	copyBack()
	d.startAPI()
	return func() {
		d.api.stop()
		copyBack()
		d.startAPI()
	}
}

// recover runs the command as an operator must: on SQLite, with the server stopped.
func (d *deployment) recover(flags ...string) string {
	d.t.Helper()
	if d.stack == nil {
		d.api.stop()
	}
	out := d.run(append([]string{"recover", "--reason", "an old copy was put back"}, flags...)...)
	if d.stack == nil {
		d.startAPI()
	} else {
		testlog.Eventually(d.t, "every process is in the new epoch", func() bool {
			return !slices.ContainsFunc(d.processes(), func(p *process) bool {
				return !strings.Contains(p.text(), "serving the log again")
			})
		})
	}
	return out
}

// A loss is what happens after a snapshot or a backup, and so is known only to the read models.
type loss struct {
	code, revokedKey, newAccount string
}

func (d *deployment) beforeTheLoss() client {
	d.t.Helper()
	shop := d.account("Shop", "owner")
	for _, alias := range []string{"menu", "banned", "moved", "ended"} {
		shop.create(object{"url": lunch, "alias": alias})
	}
	return shop
}

func (d *deployment) makeLoss(shop client) loss {
	d.t.Helper()
	late := d.account("Late", "owner")
	lost := loss{code: shop.create(object{"url": dinner}).Code, revokedKey: shop.key, newAccount: late.id}
	d.redirects[0].click(http.MethodGet, "/"+lost.code)
	d.admin.awaitStats("/links/"+lost.code+"/stats", 1, 0)
	late.create(object{"url": dinner, "alias": "late", "title": "Late"})
	shop.ok("PATCH /links/moved", object{"url": dinner})
	shop.ok("DELETE /links/ended", nil)
	d.admin.expect(http.StatusOK, "DELETE /accounts/"+shop.id+"/keys/"+strings.Split(shop.key, "_")[2], nil)
	d.admin.ok("POST /links/banned/block", object{"reason": "a court order", "ground": "law"})
	return lost
}

func (d *deployment) expectRecovered(lost loss, listed string) {
	d.t.Helper()
	contains(d.t, strings.Join(strings.Fields(listed), " "),
		"banned blocked-again", "moved destination-differs "+dinner, "ended closed-again",
		"late brought-back", lost.code+" brought-back", "account "+lost.newAccount+" brought-back, keys-lost",
		"restricted-again", "revoked keys")
	d.visit("/menu", http.StatusFound, lunch)
	d.visit("/late", http.StatusFound, dinner)
	d.visit("/moved", http.StatusGone, "")
	d.visit("/ended", http.StatusGone, "")
	contains(d.t, d.visit("/banned", http.StatusUnavailableForLegalReasons, "").text, "a court order")
	client{d: d, key: lost.revokedKey}.expect(http.StatusUnauthorized, "GET /accounts/me", nil)
	d.admin.awaitStats("/links/"+lost.code+"/stats", 1, 0)
	contains(d.t, d.admin.current("/links?owner="+lost.newAccount).text, `"title":"Late"`)

	code := d.admin.create(object{"url": lunch}).Code
	if code == lost.code {
		d.t.Errorf("%s was issued twice", code)
	}
	d.admin.awaitStats("/links/"+code+"/stats", 0, 0)
	d.run("audit", "reconcile")
}

func TestARewoundLogIsNotServedUntilItIsRecovered(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		endpoint := newReceiver(t)
		shop := d.beforeTheLoss()
		d.admin.expect(http.StatusCreated, "POST /webhooks", object{"url": endpoint.URL, "topics": []string{"link"}})
		shop.create(object{"url": lunch, "alias": "told-once"})
		putBack := d.snapshotLog()
		lost := d.makeLoss(shop)
		d.awaitWebhooks()
		told := len(endpoint.all())
		putBack()

		if d.stack != nil {
			d.startRedirect() // It has seen nothing itself.
		}
		for _, p := range d.processes() {
			p.awaitRefusal()
			contains(t, p.text(), "gone back in time", "linkledger recover")
		}
		refused := d.admin.expect(http.StatusServiceUnavailable, "POST /links", object{"url": lunch})
		contains(t, refused.text, "log-not-served")
		contains(t, d.try("projections", "rebuild", "dashboard").log, "gone back in time")

		d.expectRecovered(lost, d.recover())
		contains(t, d.admin.call("GET /audit/events?type=LogStarted", nil).text, "an old copy was put back")
		d.awaitWebhooks()
		var later string
		for _, delivered := range endpoint.all()[told:] {
			later += delivered.body
		}
		contains(t, later, "link.blocked")
		lacks(t, later, "told-once")
	})
}

func (d *deployment) awaitWebhooks() {
	d.t.Helper()
	testlog.Eventually(d.t, "the webhook has passed the whole log", func() bool {
		return strings.Contains(d.admin.call("GET /webhooks", nil).text, `"behind":0`)
	})
}

func TestALogThatIsPutRightIsServedAgain(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	putBack := d.snapshotLog()
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.api.stop()
	putRight := moveAway(t, d.dataDir(), "events.db*")
	putRight()
	d.startAPI()
	putBack()
	d.api.awaitRefusal()
	d.api.stop()
	putRight()
	d.startAPI()
	d.visit("/menu", http.StatusFound, lunch)
}

func TestRecoverActsOnlyWhenItShould(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	refused := func(flags ...string) string {
		result := d.try(append([]string{"recover", "--reason", "why"}, flags...)...)
		if result.status != 1 {
			t.Errorf("recover exited with %d: %s", result.status, result.out)
		}
		return result.log
	}
	putBack := d.snapshotLog()
	code := d.admin.create(object{"url": lunch}).Code
	contains(t, refused(), "in use by another")
	d.api.stop()
	contains(t, refused(), "no store has seen an event that the log lacks")
	d.startAPI()
	putBack()
	d.api.stop()

	// With every database but the log gone, the folder's own mark still shows the rewind.
	for _, name := range []string{"dashboard.db*", "audit.db*", "side.db*"} {
		moveAway(t, d.dataDir(), name)
	}
	contains(t, refused(), "is empty", "--force")
	contains(t, refused("--force", "--redis=redis://127.0.0.1:1"), "cannot check Redis")
	d.startAPI()
	d.api.awaitRefusal()
	d.recover("--force")
	if again := d.admin.create(object{"url": dinner}).Code; again == code {
		t.Errorf("%s was issued twice", code)
	}
	d.visit("/"+code, http.StatusNotFound, "")
}

func TestClickHouseAloneKeepsBlocksAndNames(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	shop := d.beforeTheLoss()
	putBack := d.snapshotLog()
	shop.create(object{"url": dinner, "alias": "late"})
	d.admin.ok("POST /links/banned/block", object{"reason": "phishing"})
	putBack()
	for _, p := range d.processes() {
		p.awaitRefusal()
	}
	d.redis.Do("FLUSHALL")
	const dropEverything = "DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT ALL ON SCHEMA public TO PUBLIC"
	services.Exec(t, services.AsSuperuser(t, d.dashboard), dropEverything)
	contains(t, d.recover("--force"), "name-retired", "blocked-again")
	d.visit("/banned", http.StatusUnavailableForLegalReasons, "")
	d.visit("/late", http.StatusGone, "")
	shop.expect(http.StatusConflict, "POST /links", object{"url": lunch, "alias": "late"})
}

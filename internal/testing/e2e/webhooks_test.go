package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

type delivery struct {
	header http.Header
	body   string
}

func (d delivery) verify(t *testing.T, secret string) {
	t.Helper()
	verifier, err := standard.NewWebhook(secret)
	if err == nil {
		err = verifier.Verify([]byte(d.body), d.header)
	}
	if err != nil {
		t.Errorf("%s is signed %s: %v", d.body, d.header.Get("Webhook-Signature"), err)
	}
}

// A receiver is a webhook's endpoint. It fails its first request.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	received []delivery
}

func newReceiver(t *testing.T) *receiver {
	t.Helper()
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.received = append(r.received, delivery{request.Header, string(body)}); len(r.received) == 1 {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) all() []delivery {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.received)
}

// await waits for an event, and gives every delivery so far.
func (r *receiver) await(t *testing.T, eventType string) (all []delivery) {
	t.Helper()
	testlog.Eventually(t, eventType+" is delivered", func() bool {
		all = r.all()
		return len(all) > 0 && strings.Contains(all[len(all)-1].body, `"`+eventType+`"`)
	})
	return all
}

func TestWebhooksAreSignedOrderedRetriedAndNotSentAgainByARebuild(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop, endpoint := d.account("Shop", "owner"), newReceiver(t)
		shop.create(object{"url": lunch, "alias": "earlier"})
		registered := d.admin.expect(http.StatusCreated, "POST /webhooks", object{"url": endpoint.URL})
		secret := as[struct{ Secret string }](registered).Secret
		shop.create(object{"url": lunch, "alias": "menu"})
		report := object{"link": "menu", "reason": "my statement", "contact": "tipster@example.net"}
		filed := client{d: d}.make("/reports", report)
		decision := object{"outcome": "blocked", "reason": "Spam", "note": "my note"}
		d.admin.expect(http.StatusOK, "POST /reports/"+filed+"/decision", decision)
		id := shop.make("/links/menu/appeals", object{"statement": "my statement"})
		d.admin.expect(http.StatusOK, "POST /appeals/"+id+"/decision", object{"outcome": "upheld"})
		endpoint.await(t, "link.unblocked")
		d.run("projections", "rebuild", "dashboard")
		shop.ok("DELETE /links/menu", nil)

		var types []string
		for _, got := range endpoint.await(t, "link.deleted") {
			got.verify(t, secret)
			lacks(t, got.body, "example.org", "tipster", "my note", "my statement")
			types = append(types, decode[struct{ Type string }](t, got.body).Type)
		}
		const want = "link.created link.created report.filed link.blocked report.decided " +
			"appeal.filed appeal.decided link.unblocked link.deleted"
		if got := strings.Join(types, " "); got != want {
			t.Errorf("the deliveries were %s", got)
		}
		lacks(t, d.admin.expect(http.StatusOK, "GET /webhooks", nil).text, secret)
	})
}

func TestATeamsWebhookKeepsItsQueueThroughARestore(t *testing.T) {
	t.Parallel()
	const loopback = "LINKLEDGER_WEBHOOK_PRIVATE_NETWORKS=127.0.0.1"
	d, endpoint := embedded(t, "LINKLEDGER_ALLOW_PRIVATE_DESTINATIONS=true"), newReceiver(t)
	file := filepath.Join(d.dir, "backup")
	shop := d.account("Shop", "owner")
	team := shop.make("/teams", object{"name": "Sales"})
	input := object{"url": endpoint.URL, "owner": team}
	contains(t, shop.expect(http.StatusUnprocessableEntity, "POST /webhooks", input).text, "url-private-address")
	d.api.stop()
	d.machine = d.with(loopback)
	d.startAPI()
	hook := as[wire.Webhook](shop.expect(http.StatusCreated, "POST /webhooks", input))
	id := string(hook.ID)

	// The webhook is held, so that its event is still queued in the backup.
	d.admin.expect(http.StatusOK, "POST /accounts/"+shop.id+"/suspend", object{"reason": "Spam"})
	d.admin.create(object{"url": lunch, "alias": "menu", "owner": team})
	testlog.Eventually(t, "the event is queued", func() bool {
		return strings.Contains(d.admin.call("GET /webhooks/"+id, nil).text, `"behind":1`)
	})
	d.run("backup", file)
	d.api.stop()

	// The queue moves to PostgreSQL, which orders its keys.
	d = newDeployment(t, []string{loopback, "LINKLEDGER_POSTGRES=" + services.Postgres(t)})
	d.run("restore", file)
	d.startAPI()
	webhooks := func(args ...string) string {
		return d.run(slices.Concat([]string{"webhooks", "--server", d.api.url}, args)...)
	}
	d.admin.expect(http.StatusOK, "POST /accounts/"+shop.id+"/reinstate", nil)
	d.admin.ok("DELETE /links/menu", nil)
	contains(t, d.admin.expect(http.StatusConflict, "POST /webhooks/"+id+"/test", nil).text, "deliveries-paused")
	contains(t, webhooks("--owner", "Sales"), id, "paused since a restore")
	rotated := decode[wire.Webhook](t, webhooks("rotate", id, "--json"))
	webhooks("resume")

	var types []string
	for _, got := range endpoint.await(t, "link.deleted") {
		got.verify(t, string(hook.Secret))
		got.verify(t, string(rotated.Secret))
		types = append(types, decode[struct{ Type string }](t, got.body).Type)
	}
	if got := strings.Join(types, " "); got != "link.created link.created link.deleted" {
		t.Errorf("the deliveries were %s", got)
	}
	contains(t, webhooks("test", id), "delivered (200)")
	contains(t, webhooks("deliveries", id), "the endpoint answered 500", "webhook.test")
}

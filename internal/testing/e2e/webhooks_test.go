package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"linkledger/internal/testing/testlog"
)

type delivery struct {
	header http.Header
	body   string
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

		key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
		var types []string
		for _, got := range endpoint.await(t, "link.deleted") {
			mac := hmac.New(sha256.New, key)
			mac.Write([]byte(got.header.Get("Webhook-Id") + "." + got.header.Get("Webhook-Timestamp") + "." + got.body))
			signature := got.header.Get("Webhook-Signature")
			if len(key) != 32 || signature != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
				t.Errorf("%s is signed %s", got.body, signature)
			}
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

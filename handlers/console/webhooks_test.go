package console_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

func TestAnOwnerAddsAWebhookAndRotatesItsSecretOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	owner := s.account("Owner", "owner")
	team := owner.make("/teams", object{"name": "Sales"})
	v := s.signIn(owner.key)
	private := v.fill("/webhooks", "webhook", "url=http://10.0.0.1/&topics=link")
	contains(t, private.send(http.StatusUnprocessableEntity).text, "private or link-local")

	add := v.fill("/webhooks", "webhook", "url=https://hooks.example/in&topics=link&owner="+team)
	added := add.send(http.StatusSeeOther)
	contains(t, v.follow(added).text, "whsec_", "Sales", "Nothing has been sent yet")
	lacks(t, v.follow(add.send(http.StatusSeeOther)).text, "whsec_")
	contains(t, v.get(http.StatusOK, "/webhooks").text, "https://hooks.example/in")

	path := strings.TrimPrefix(added.Header.Get("Location"), "/console")
	stale := v.fill(path, "rotate", "action=rotate")
	contains(t, v.follow(v.fill(path, "rotate", "action=rotate").send(http.StatusSeeOther)).text, "whsec_")
	lacks(t, stale.send(http.StatusPreconditionFailed).text, "whsec_")
	contains(t, v.follow(v.fill(path, "remove", "action=remove").send(http.StatusSeeOther)).text, "No webhooks yet")
}

func TestAFailingEventIsShownAsTextSkippedAndReplayed(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	var mended atomic.Bool
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, "<script>no</script>")
	}))
	t.Cleanup(endpoint.Close)
	path := "/webhooks/" + s.admin.make("/webhooks", object{"url": endpoint.URL})
	v := s.signIn(s.admin.key)
	await := func(text string) (page answer) {
		testlog.Eventually(t, "the page shows "+text, func() bool {
			page = v.get(http.StatusOK, path)
			return strings.Contains(page.text, text)
		})
		return page
	}
	s.core.Log.WriteStream(eventstore.DeliveryStream, domain.DeliveriesPaused{})
	contains(t, v.post(http.StatusConflict, path+"/test", "form=test").text, "paused since a restore")
	v.fill("/webhooks", "resume", "action=resume").send(http.StatusSeeOther)
	contains(t, v.follow(v.post(http.StatusSeeOther, path+"/test", "form=test")).text, "The test was not delivered")

	s.admin.create(object{"url": lunch, "alias": "menu"})
	stop := s.core.RunWebhooks()
	page := await("Not delivered")
	stop()
	contains(t, page.text, "&lt;script&gt;no", "link.created")
	lacks(t, page.text, "<script>no")
	contains(t, v.get(http.StatusOK, "/webhooks").text, "failing")
	event := "form=row&event=" + fieldOf(page, "event")
	contains(t, v.follow(v.post(http.StatusSeeOther, path, event+"&action=skip")).text, ">skipped<")
	mended.Store(true)
	v.post(http.StatusSeeOther, path, event+"&action=replay")
	s.core.RunWebhooks()
	lacks(t, await("Send again").text, "Not delivered")
	v.post(http.StatusConflict, path, event+"&action=replay&delivery="+fieldOf(page, "delivery"))
}

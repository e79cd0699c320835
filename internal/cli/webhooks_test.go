package cli_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

func TestAFailingWebhookIsTestedShownSkippedAndReplayed(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	endpoint := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(endpoint.Close)
	id := string(decode[wire.Webhook](t, s.admin.run("webhooks", "add", endpoint.URL, "--json")).ID)
	tested := s.admin.try("webhooks", "test", id)
	if tested.status != 1 || !strings.Contains(tested.log, "answered 404") {
		t.Errorf("a failed test gave %+v", tested)
	}

	s.admin.run("shorten", lunch, "--alias=menu")
	stop := s.RunWebhooks()
	testlog.Eventually(t, "the event fails", func() bool {
		return strings.Contains(s.admin.run("webhooks", "show", id), "failing")
	})
	stop()
	event := string(decode[wire.Webhook](t, s.admin.run("webhooks", "show", id, "--json")).Undelivered[0].EventID)
	contains(t, s.admin.run("webhooks", "deliveries", id), event, "404 page not found")
	contains(t, s.admin.run("webhooks", "skip", id, event), "skipped")
	contains(t, s.admin.run("webhooks", "replay", id, event), "1 set aside")

	s.admin.run("teams", "create", "Sales")
	contains(t, s.admin.run("webhooks", "add", "https://hooks.example/sales", "--owner=Sales"), "whsec_")
	if listed := s.admin.run("webhooks", "--owner=Sales"); strings.Contains(listed, id) || listed == "" {
		t.Errorf("the team's webhooks are %s", listed)
	}
}

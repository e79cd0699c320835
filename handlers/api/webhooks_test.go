package api_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"linkledger/domain"
	"linkledger/wire"
)

const hookURL = "https://hooks.example/in"

func TestAnOwnersWebhooksAreTheirOwnAndLimited(t *testing.T) {
	t.Parallel()
	s := newService(t)
	shop, other := s.account("Shop", domain.RoleOwner), s.account("Other", domain.RoleOwner)
	add := func(status int, body object) answer { return shop.expect(status, "POST /webhooks", body) }
	add(http.StatusUnprocessableEntity, object{"url": "http://10.0.0.1/"}).contains("url-private-address")
	add(http.StatusUnprocessableEntity, object{"url": hookURL, "topics": []string{"report"}}).contains("not shown")
	add(http.StatusForbidden, object{"url": hookURL, "owner": other.id})
	s.admin.expect(http.StatusUnprocessableEntity, "POST /webhooks", object{"url": hookURL, "owner": "nobody"})

	var own wire.Webhook
	for range 5 {
		own = as[wire.Webhook](add(http.StatusCreated, object{"url": hookURL, "owner": ""}))
	}
	add(http.StatusConflict, object{"url": hookURL}).contains("too-many-webhooks")
	teams := as[wire.Webhook](add(http.StatusCreated, object{"url": hookURL, "owner": shop.newTeam("Sales")}))
	services := s.admin.idOf("POST /webhooks", object{"url": hookURL})

	listed := shop.expect(http.StatusOK, "GET /webhooks", nil)
	listed.contains(string(own.ID), string(teams.ID))
	listed.lacks(services, "whsec_", "report")
	other.expect(http.StatusOK, "GET /webhooks", nil).lacks(hookURL)
	other.expect(http.StatusForbidden, "GET /webhooks/"+string(own.ID), nil)
	s.admin.expect(http.StatusOK, "GET /webhooks?owner=Shop", nil).contains(string(own.ID))
	s.admin.expect(http.StatusOK, "GET /audit/events?account=Shop", nil).contains("WebhookAdded")
	shop.newKey(object{"scopes": []string{"admin", "links:read"}}).expect(http.StatusOK, "GET /webhooks", nil)
}

func TestARepeatSendsNoSecondTestAndShowsNoSecret(t *testing.T) {
	t.Parallel()
	s := newService(t)
	var posts atomic.Int32
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		posts.Add(1)
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, strings.Repeat("x", 1<<20))
	}))
	defer endpoint.Close()
	path := "/webhooks/" + s.admin.idOf("POST /webhooks", object{"url": endpoint.URL})
	twice := func(action string) (first, second answer) {
		first = s.admin.expect(http.StatusOK, "POST "+path+action, nil, "Idempotency-Key", action)
		return first, s.admin.expect(http.StatusOK, "POST "+path+action, nil, "Idempotency-Key", action)
	}

	first, second := twice("/test")
	sent := as[wire.Delivery](first)
	if posts.Load() != 1 || first.text != second.text || sent.Delivered || len(sent.Answer) != domain.MaxAnswerBytes {
		t.Errorf("%d posts gave %s and then %s", posts.Load(), first.text, second.text)
	}
	s.admin.expect(http.StatusOK, "GET "+path+"/deliveries", nil).contains(string(sent.ID), `"status":400`)

	first, second = twice("/rotate")
	first.contains("whsec_", "oldSecretUntil")
	second.contains("/rotate")
	second.lacks("whsec_")
	for _, route := range []string{"GET " + path, "GET /audit/log", "GET /audit/events", "DELETE " + path} {
		s.admin.expect(http.StatusOK, route, nil).lacks("whsec_")
	}
}

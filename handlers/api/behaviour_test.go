package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

func target(url string, when object) []object { return []object{{"when": when, "url": url}} }

func TestBadBehaviourIsRefusedByItsField(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.expect(http.StatusCreated, "POST /rules", object{"domain": "bad.example", "reason": "Phishing"})
	s.admin.create(object{"url": lunch, "alias": "menu", "expiresAt": "2090-01-01T00:00:00Z"})
	ios := object{"os": "ios"}
	before := s.events()
	for _, c := range []struct {
		field string
		body  object
	}{
		{"startsAt", object{"startsAt": "2090-01-01T00:00:00Z"}},
		{"startsAt", object{"startsAt": "tomorrow"}},
		{"maxVisits", object{"maxVisits": 0}},
		{"maxVisits", object{"maxVisits": 1_000_001}},
		{"password", object{"password": strings.Repeat("é", 37)}},
		{"password", object{"password": " "}},
		{"fallbackUrl", object{"fallbackUrl": "javascript:alert(1)"}},
		{"fallbackUrl", object{"fallbackUrl": "https://bad.example/"}},
		{"targets", object{"targets": slices.Repeat(target(dinner, ios), 21)}},
		{"targets", object{"targets": slices.Repeat(target(dinner+strings.Repeat("x", 6000), ios), 3)}},
		{"targets[0].when", object{"targets": target(dinner, object{})}},
		{"targets[0].when", object{"targets": []object{{"url": dinner}}}},
		{"targets[0].when.country", object{"targets": target(dinner, object{"country": "XX"})}},
		{"targets[0].url", object{"targets": target("http://10.0.0.1/", ios)}},
		{"targets[1].url", object{"targets": append(target(dinner, ios), target("https://bad.example/", ios)...)}},
	} {
		s.admin.refuses(http.StatusUnprocessableEntity, c.field, "PATCH /links/menu", c.body)
		c.body["url"] = lunch
		c.body["expiresAt"] = "2090-01-01T00:00:00Z"
		s.admin.refuses(http.StatusUnprocessableEntity, c.field, "POST /links", c.body)
	}
	s.admin.refuses(http.StatusUnprocessableEntity, "password", "PATCH /links/menu", object{"password": ""})
	permanent := object{"url": lunch, "permanent": true, "forwardQuery": true}
	s.admin.refuses(http.StatusUnprocessableEntity, "permanent", "POST /links", permanent)
	misspelt := object{"targets": target(dinner, object{"os": "ios", "contry": "DE"})}
	s.admin.refuses(http.StatusBadRequest, "targets[0].when.contry", "PATCH /links/menu", misspelt)
	if s.events() != before {
		t.Errorf("the refusals recorded %d events", s.events()-before)
	}
}

func TestThePastSaysWhatAVisitorWouldHaveGot(t *testing.T) {
	t.Parallel()
	s := newService(t)
	const closed = "https://example.org/closed"
	s.admin.create(object{
		"url": lunch, "alias": "menu", "password": "open sesame", "maxVisits": 5, "forwardQuery": true,
		"fallbackUrl": closed, "expiresAt": "2090-01-01T00:00:00Z",
		"targets": target(dinner, object{"os": "iOS", "country": "de"}),
	})
	then := as[wire.List[wire.Entry]](s.admin.expect(http.StatusOK, "GET /links/menu/history", nil)).Items[0].At
	visit := func(query string) wire.Visit {
		return *as[wire.Link](s.admin.expect(http.StatusOK, "GET /links/menu?"+query, nil)).Visit
	}
	if got := visit("at=2091-01-01T00:00:00Z"); *got.URL != closed || !got.Fallback || got.NeedsPassword {
		t.Errorf("after the expiry: %+v", got)
	}
	cleared := object{"password": nil, "maxVisits": nil, "fallbackUrl": nil, "targets": nil, "forwardQuery": nil}
	s.admin.expect(http.StatusOK, "PATCH /links/menu", cleared).
		contains(`"maxVisits":null,"hasPassword":false,"fallbackUrl":null,"targets":[],"forwardQuery":false`)

	at := "at=" + then.Format(time.RFC3339Nano)
	if got := visit(at + "&os=ios&country=DE"); *got.URL != dinner || *got.Target != 1 || !got.NeedsPassword {
		t.Errorf("an iPhone in Germany got %+v", got)
	}
	if got := visit(at + "&os=ios&country=FR"); *got.URL != lunch || !got.TakesVisit {
		t.Errorf("an iPhone in France got %+v", got)
	}
	if got := visit("os=ios&country=DE"); *got.URL != lunch || got.NeedsPassword {
		t.Errorf("an iPhone in Germany now gets %+v", got)
	}
	s.admin.refuses(http.StatusUnprocessableEntity, "country", "GET /links/menu?country=Germany", nil)
}

func TestAPasswordIsInNoAnswerAndInNoOtherHash(t *testing.T) {
	t.Parallel()
	s := newService(t)
	hashes := map[string]bool{}
	for _, password := range []string{"first secret", "second secret"} {
		owner := s.account(password[:5], domain.RoleOwner)
		body := object{"url": lunch, "password": password}
		first := owner.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", "k")
		code := string(as[wire.Link](first).Code)
		owner.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", "k").contains(code)
		body["password"] = "another"
		owner.expect(http.StatusUnprocessableEntity, "POST /links", body, "Idempotency-Key", "k").
			contains("idempotency-key-reused")
		for _, path := range []string{"", "/history", "/evidence"} {
			s.admin.expect(http.StatusOK, "GET /links/"+code+path, nil).lacks(password, "$2a$")
		}
	}
	s.admin.expect(http.StatusOK, "GET /audit/log", nil).lacks("secret", "$2a$")
	for _, record := range s.core.Log.All(eventstore.Position{}) {
		if strings.Contains(string(record.Data)+string(record.Private), "secret") {
			t.Errorf("%s holds a password", record.Type)
		}
		if values, _ := record.PrivateValues(); record.Type == "CreateRequested" {
			hashes[values[eventstore.PrivatePayloadHash].Value] = true
		}
	}
	if len(hashes) != 1 {
		t.Errorf("two requests that differ only in their passwords have %d payload hashes", len(hashes))
	}
}

func TestALinkThatDoesMoreThanRedirectIsNeverReused(t *testing.T) {
	t.Parallel()
	s := newService(t)
	limited := object{"url": lunch, "maxVisits": 1, "reuseExisting": true}
	s.admin.create(limited)
	s.admin.create(object{"url": lunch, "reuseExisting": true})
	s.admin.create(limited)
	if links := s.admin.links(); len(links) != 3 || *links[0].VisitsTaken != 0 {
		t.Errorf("there are %d links", len(links))
	}
}

func TestAReportKeepsEveryDestinationThatItsLinkHad(t *testing.T) {
	t.Parallel()
	s := newService(t)
	seen := s.admin.create(object{"url": lunch, "alias": "menu", "targets": target(dinner, object{"os": "ios"})})
	id := as[struct{ ID string }](s.admin.call("POST /reports", object{"link": "menu", "reason": "Phishing"})).ID
	s.admin.expect(http.StatusOK, "PATCH /links/menu", object{"targets": nil})
	s.admin.expect(http.StatusOK, "GET /reports/"+id, nil).contains(`"destinations":["` + lunch + `","` + dinner + `"]`)
	stale := object{"outcome": "dismissed", "revision": seen.Revision}
	s.admin.expect(http.StatusConflict, "POST /reports/"+id+"/decision", stale).contains("destination-changed")
}

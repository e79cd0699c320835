package api_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// This needs no case for a route, so it also covers one that is added later.
func TestEveryPostRefusesAKeyThatWasUsedForSomethingElse(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.expect(http.StatusCreated, "POST /links", object{"url": lunch}, "Idempotency-Key", "k")
	s.admin.expect(http.StatusCreated, "POST /links", object{"url": lunch}, "Idempotency-Key", "k:0")
	bodies := map[string]object{"/links": {"url": dinner}, "/bulk/links": {"links": []object{{"url": dinner}}}}
	for _, route := range s.postRoutes() {
		path := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(route, "abc")
		s.admin.call("POST "+path, bodies[route], "Idempotency-Key", "k").contains("idempotency-key-reused")
	}
}

func TestARepeatIsJudgedByWhatItAsksFor(t *testing.T) {
	t.Parallel()
	s := newService(t)
	open := func(status int, body raw) string {
		return as[struct{ ID string }](s.admin.expect(status, "POST /accounts", body, "Idempotency-Key", "k")).ID
	}
	open(http.StatusUnprocessableEntity, `{"name":"","roles":["owner"]}`)
	first := open(http.StatusCreated, `{"name":"A","roles":["owner"]}`)
	if again := open(http.StatusCreated, `{ "roles": ["owner"], "name": "A" }`); again != first {
		t.Errorf("the same fields in another order gave %s and %s", first, again)
	}
	open(http.StatusUnprocessableEntity, `{"name":"B","roles":["owner"]}`)

	sweep := object{"domain": "swept.example", "reason": "Spam", "dryRun": true}
	s.admin.expect(http.StatusOK, "POST /sweeps", sweep, "Idempotency-Key", "sweep")
	sweep["dryRun"] = false
	s.admin.expect(http.StatusCreated, "POST /sweeps", sweep, "Idempotency-Key", "sweep")

	report := object{"link": s.admin.create(object{"url": lunch}).Code, "reason": "Spam"}
	stranger := client{service: s}
	refused := stranger.expect(http.StatusUnprocessableEntity, "POST /reports", report, "Idempotency-Key", "1")
	refused.contains("random (version 4) UUID")
	s.admin.expect(http.StatusCreated, "POST /reports", report, "Idempotency-Key", "1")
}

// postRoutes gives the path of every POST in the OpenAPI document, and checks that each documents the header.
func (s *service) postRoutes() []string {
	var paths []string
	for path, item := range s.spec.Document.Paths.Map() {
		if item.Post == nil {
			continue
		}
		if item.Post.Parameters.GetByInAndName("header", "Idempotency-Key") == nil {
			s.t.Errorf("POST %s does not document Idempotency-Key", path)
		}
		paths = append(paths, strings.TrimPrefix(path, "/api/v1"))
	}
	return paths
}

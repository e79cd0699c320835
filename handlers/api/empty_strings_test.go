package api_test

import (
	"net/http"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

// withEmptyStrings gives a body an empty string for each field of a schema that it lacks.
func withEmptyStrings(body object, schema *openapi3.Schema) object {
	for name := range schema.Properties {
		if body[name] == nil {
			body[name] = ""
		}
	}
	for _, part := range schema.AllOf {
		withEmptyStrings(body, part.Value)
	}
	return body
}

func (s *service) requestSchema(path string) *openapi3.Schema {
	post := s.spec.Document.Paths.Find("/api/v1" + path).Post
	return post.RequestBody.Value.Content.Get("application/json").Schema.Value
}

func TestAnEmptyStringIsUnsetInEveryCreate(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.create(object{"url": lunch, "alias": "menu"})
	s.admin.expect(http.StatusOK, "POST /links/menu/block", object{"reason": "Spam"})
	for _, create := range []struct {
		documented, path string
		body             object
	}{
		{"/links", "/links", object{"url": lunch}},
		{"/short-domains", "/short-domains", object{"name": "bolt", "hosts": []string{"bolt.example"}}},
		{"/accounts", "/accounts", object{"name": "Olive", "roles": []string{"owner"}}},
		{"/accounts/{id}/keys", "/accounts/me/keys", object{}},
		{"/teams", "/teams", object{"name": "Sales"}},
		{"/reports", "/reports", object{"link": "menu", "reason": "Spam"}},
		{"/links/{code}/appeals", "/links/menu/appeals", object{"statement": "It is a menu"}},
		{"/sweeps", "/sweeps", object{"domain": "swept.example", "reason": "Spam"}},
		{"/rules", "/rules", object{"domain": "listed.example", "reason": "Spam"}},
		{"/webhooks", "/webhooks", object{"url": "https://hooks.example/in"}},
	} {
		body := withEmptyStrings(create.body, s.requestSchema(create.documented))
		s.admin.expect(http.StatusCreated, "POST "+create.path, body)
	}
	for _, path := range []string{"/bulk/links", "/bulk/imports"} {
		schema := s.requestSchema(path)
		item := withEmptyStrings(object{"url": dinner}, schema.Properties["links"].Value.Items.Value)
		body := withEmptyStrings(object{"links": []object{item}}, schema)
		s.admin.expect(http.StatusOK, "POST "+path, body).contains(`"status":201`)
	}
}

func TestAnEmptyStringIsTheSameCreateAsNoFieldAndOpensNothingInAnEdit(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.expect(http.StatusCreated, "POST /links", object{"url": lunch, "alias": "menu"}, "Idempotency-Key", "k")
	again := withEmptyStrings(object{"url": lunch, "alias": "menu"}, s.requestSchema("/links"))
	s.admin.expect(http.StatusCreated, "POST /links", again, "Idempotency-Key", "k")

	s.admin.expect(http.StatusBadRequest, "PATCH /links/menu", object{"maxVisits": ""})
	s.admin.expect(http.StatusUnprocessableEntity, "PATCH /links/menu", object{"password": ""})
	s.admin.expect(http.StatusBadRequest, "POST /links/menu/block", object{"reason": "Spam", "revision": ""})
}

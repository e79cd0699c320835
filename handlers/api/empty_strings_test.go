package api_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

// withEmptyStrings gives a body an empty string for each field of a schema that it lacks, other than some.
func withEmptyStrings(body object, schema *openapi3.Schema, except ...string) object {
	for name := range schema.Properties {
		if body[name] == nil && !slices.Contains(except, name) {
			body[name] = ""
		}
	}
	for _, part := range schema.AllOf {
		withEmptyStrings(body, part.Value, except...)
	}
	return body
}

func (s *service) requestSchema(path string) *openapi3.Schema {
	post := s.spec.Document.Paths.Find("/api/v1" + path).Post
	return post.RequestBody.Value.Content.Get("application/json").Schema.Value
}

// withEmpty gives a copy of a body in which one field is an empty string.
func withEmpty(body object, name string) object {
	copied := maps.Clone(body)
	copied[name] = ""
	return copied
}

func TestAnEmptyStringIsUnsetInACreateUnlessThatWouldWidenIt(t *testing.T) {
	t.Parallel()
	s := newService(t)
	s.admin.create(object{"url": lunch, "alias": "menu"})
	s.admin.expect(http.StatusOK, "POST /links/menu/block", object{"reason": "Spam"})
	for _, create := range []struct {
		path    string
		body    object
		refused string
	}{
		{"/links", object{"url": lunch}, ""},
		{"/short-domains", object{"name": "bolt", "hosts": []string{"bolt.example"}}, "accounts"},
		{"/accounts", object{"name": "Olive", "roles": []string{"owner"}}, ""},
		{"/accounts/{id}/keys", object{}, "scopes expiresAt"},
		{"/teams", object{"name": "Sales"}, ""},
		{"/reports", object{"link": "menu", "reason": "Spam"}, ""},
		{"/links/{code}/appeals", object{"statement": "It is a menu"}, "blockId"},
		{"/sweeps", object{"domain": "swept.example", "reason": "Spam"}, "dryRun maxLinks from to"},
		{"/rules", object{"domain": "listed.example", "reason": "Spam"}, ""},
		{"/webhooks", object{"url": "https://hooks.example/in"}, "topics owner"},
	} {
		request := "POST " + strings.NewReplacer("{id}", "me", "{code}", "menu").Replace(create.path)
		refused := strings.Fields(create.refused)
		before := s.events()
		for _, name := range refused {
			s.admin.call(request, withEmpty(create.body, name)).contains(`"field":"` + name + `"`)
		}
		if s.events() != before {
			t.Errorf("%s recorded something with one of %v empty", request, refused)
		}
		body := withEmptyStrings(create.body, s.requestSchema(create.path), refused...)
		s.admin.expect(http.StatusCreated, request, body)
	}
}

func TestAnEmptyStringIsUnsetInABulkItemButOpensNoImport(t *testing.T) {
	t.Parallel()
	s := newService(t)
	link := object{"url": dinner}
	s.admin.expect(http.StatusBadRequest, "POST /bulk/imports", object{"links": []object{link}, "dryRun": ""})
	refused := strings.Fields("occurrence disabled protected deleted purged restrictions blocks visitsTaken")
	for _, name := range refused {
		body := object{"links": []object{withEmpty(link, name)}}
		s.admin.expect(http.StatusOK, "POST /bulk/imports", body).contains(`"status":400`, `"field":"`+name+`"`)
	}
	for _, path := range []string{"/bulk/links", "/bulk/imports"} {
		schema := s.requestSchema(path)
		item := withEmptyStrings(maps.Clone(link), schema.Properties["links"].Value.Items.Value, refused...)
		body := withEmptyStrings(object{"links": []object{item}}, schema, "dryRun")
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

// Package apispec checks the API's answers and webhooks' bodies against its OpenAPI document.
package apispec

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
)

// A Spec is an OpenAPI document, made strict.
type Spec struct {
	Document *openapi3.T
	router   routers.Router
	// eventData and payloads have the choices of EventData and of WebhookPayload, by name.
	eventData, payloads map[string]*openapi3.Schema
}

// loaded has the Spec of each text, since loading one takes longer than most tests.
var (
	loading sync.Mutex
	loaded  = map[string]*Spec{}
)

// Load reads and validates a document, in JSON or YAML. Tests share the result, and must not change it.
func Load(t testing.TB, text []byte) *Spec {
	t.Helper()
	loading.Lock()
	defer loading.Unlock()
	if loaded[string(text)] == nil {
		loaded[string(text)] = load(t, text)
	}
	return loaded[string(text)]
}

func load(t testing.TB, text []byte) *Spec {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	schemas := document.Components.Schemas
	for _, schema := range schemas {
		joinParts(schema.Value)
		// Clients must allow for new fields, but a field that we send and do not document is our mistake.
		if len(schema.Value.AnyOf) == 0 {
			schema.Value.AdditionalProperties.Has = new(false)
		}
	}
	document.Servers = nil
	router, err := gorillamux.NewRouter(document)
	if err != nil {
		t.Fatal(err)
	}
	return &Spec{
		Document:  document,
		router:    router,
		eventData: takeChoices(schemas["EventData"].Value),
		payloads:  takeChoices(schemas["WebhookPayload"].Value),
	}
}

// joinParts makes one object of an allOf. If they were made strict apart, each part would refuse the others' fields.
func joinParts(schema *openapi3.Schema) {
	if len(schema.AllOf) == 0 {
		return
	}
	schema.Properties = openapi3.Schemas{}
	for _, part := range schema.AllOf {
		joinParts(part.Value)
		maps.Copy(schema.Properties, part.Value.Properties)
		schema.Required = append(schema.Required, part.Value.Required...)
	}
	schema.AllOf = nil
}

// takeChoices removes a schema's anyOf, and gives its members by name. It is not enough for data to fit any of them:
// it must fit the one that its type names.
func takeChoices(schema *openapi3.Schema) map[string]*openapi3.Schema {
	choices := map[string]*openapi3.Schema{}
	for _, choice := range schema.AnyOf {
		choices[path.Base(choice.Ref)] = choice.Value
	}
	schema.AnyOf = nil
	return choices
}

// Check fails the test if the document does not allow this answer to its request.
func (s *Spec) Check(t testing.TB, response *http.Response, body string) {
	t.Helper()
	request := response.Request
	route, parameters, err := s.router.FindRoute(request)
	if err == nil {
		err = openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{
				Request:    request,
				PathParams: parameters,
				Route:      route,
			},
			Status: response.StatusCode,
			Header: response.Header,
			Body:   io.NopCloser(strings.NewReader(body)),
			Options: &openapi3filter.Options{
				IncludeResponseStatus: true,
				// The validator cannot decode an image, and the document says nothing of its bytes.
				ExcludeResponseBody: strings.HasPrefix(response.Header.Get("Content-Type"), "image/"),
			},
		})
	}
	if err == nil && strings.Contains(response.Header.Get("Content-Type"), "json") {
		err = errors.Join(checkProblems(route.Operation, response.StatusCode, body), s.checkEvents(body))
	}
	if err != nil {
		t.Errorf("%s %s answered %d, against the OpenAPI document: %.600v",
			request.Method, request.URL.Path, response.StatusCode, err)
	}
}

// Package apispec checks the API's answers against its OpenAPI document.
package apispec

import (
	"io"
	"net/http"
	"strings"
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
}

// Load reads and validates a document, in JSON or YAML.
func Load(t testing.TB, text []byte) *Spec {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	// Clients must allow for new fields, but a field that we send and do not document is our mistake.
	for _, schema := range document.Components.Schemas {
		schema.Value.AdditionalProperties.Has = new(false)
	}
	document.Servers = nil
	router, err := gorillamux.NewRouter(document)
	if err != nil {
		t.Fatal(err)
	}
	return &Spec{Document: document, router: router}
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
	if err != nil {
		t.Errorf("%s %s answered %d, against the OpenAPI document: %.600v",
			request.Method, request.URL.Path, response.StatusCode, err)
	}
}

package e2e

import (
	"io"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
)

// A contract is the OpenAPI document that the server itself gives out.
type contract struct {
	document *openapi3.T
	router   routers.Router
}

func loadContract(t testing.TB, server string) *contract {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromData([]byte(get(t, server+"/api/openapi.json").text))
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
	return &contract{document: document, router: router}
}

func (c *contract) check(got answer) {
	got.t.Helper()
	route, parameters, err := c.router.FindRoute(got.Request)
	if err == nil {
		err = openapi3filter.ValidateResponse(got.t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{
				Request:    got.Request,
				PathParams: parameters,
				Route:      route,
			},
			Status:  got.StatusCode,
			Header:  got.Header,
			Body:    io.NopCloser(strings.NewReader(got.text)),
			Options: &openapi3filter.Options{IncludeResponseStatus: true},
		})
	}
	if err != nil {
		got.t.Errorf(
			"%s %s answered %d, against the OpenAPI document: %.600v",
			got.Request.Method, got.Request.URL.Path, got.StatusCode, err,
		)
	}
}

package e2e

import (
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"linkledger/internal/testing/apispec"
)

// A contract is the OpenAPI document that the server itself gives out.
type contract struct {
	document *openapi3.T
	spec     *apispec.Spec
}

func loadContract(t testing.TB, server string) *contract {
	t.Helper()
	spec := apispec.Load(t, []byte(get(t, server+"/api/openapi.json").text))
	return &contract{document: spec.Document, spec: spec}
}

func (c *contract) check(got answer) {
	got.t.Helper()
	c.spec.Check(got.t, got.Response, got.text)
}

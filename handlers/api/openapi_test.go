package api

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"linkledger/internal/testing/apispec"
)

// operations gives the document's operations by the names of their routes, such as "POST /links".
func operations(t *testing.T) map[string]*openapi3.Operation {
	t.Helper()
	found := map[string]*openapi3.Operation{}
	for path, item := range apispec.Load(t, Document()).Document.Paths.Map() {
		for method, operation := range item.Operations() {
			found[method+" "+strings.TrimPrefix(path, "/api/v1")] = operation
		}
	}
	return found
}

func TestTheDocumentHasEveryRouteWithItsQueryParameters(t *testing.T) {
	documented := operations(t)
	for _, route := range new(server).routes() {
		operation, found := documented[route.name()]
		if !found {
			t.Errorf("%s is not in openapi.yaml", route.name())
			continue
		}
		delete(documented, route.name())
		var names []string
		for _, parameter := range operation.Parameters {
			if parameter.Value.In == openapi3.ParameterInQuery {
				names = append(names, parameter.Value.Name)
			}
		}
		slices.Sort(names)
		if taken := slices.Sorted(slices.Values(route.parameters)); !slices.Equal(names, taken) {
			t.Errorf("%s takes %v, but openapi.yaml says %v", route.name(), taken, names)
		}
	}
	for name := range documented {
		t.Errorf("%s is in openapi.yaml, but is not served", name)
	}
}

func TestTheGuideNamesEveryRoute(t *testing.T) {
	guide, err := os.ReadFile("../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	for name := range operations(t) {
		if !strings.Contains(string(guide), "`"+name+"`") {
			t.Errorf("docs/api.md does not name `%s`", name)
		}
	}
}

// Without x-omitempty, a generated client sends null for each such field that its user leaves alone, and so clears it.
func TestAFieldThatNullClearsIsLeftOutWhenItIsUnset(t *testing.T) {
	for name, operation := range operations(t) {
		if operation.RequestBody == nil {
			continue
		}
		for _, p := range propertiesOf(operation.RequestBody.Value.Content.Get("application/json").Schema.Value) {
			if field := p.schema.Properties[p.name].Value; field.Nullable && field.Extensions["x-omitempty"] != true {
				t.Errorf("%s: %s needs x-omitempty", name, p.name)
			}
		}
	}
}

// The tests' own documents are made strict, so this reads it as a client does.
func TestTheDocumentAllowsWhatLaterReleasesAdd(t *testing.T) {
	document, err := openapi3.NewLoader().LoadFromData(Document())
	if err != nil {
		t.Fatal(err)
	}
	const (
		at    = `"2030-03-03T12:00:00Z"`
		event = `"id": "0194f3c2-0000-7000-8000-000000000001", "revision": 1, "actor": {"kind": "job", "id": "a"}`
	)
	for schema, text := range map[string]string{
		"Event":          `{` + event + `, "at": ` + at + `, "type": "LinkFiled", "data": {"reason": 1}, "new": 1}`,
		"WebhookMessage": `{"type": "folder.made", "timestamp": ` + at + `, "data": {"id": 1}, "new": 1}`,
		"LinkPurgedData": `{"new": 1}`,
		"Problem":        `{"type": "urn:linkledger:problem:new", "title": "", "status": 409, "detail": "", "new": 1}`,
	} {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := document.Components.Schemas[schema].Value.VisitJSON(value); err != nil {
			t.Errorf("%s: %v", schema, err)
		}
	}
}

package api

import (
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

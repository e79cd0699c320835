package api_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

func TestNoRouteDropsARepeatedParameter(t *testing.T) {
	t.Parallel()
	s := newService(t)
	variable := regexp.MustCompile(`{\w+}`)
	tried := 0
	for path, item := range s.spec.Document.Paths.Map() {
		path = variable.ReplaceAllString(strings.TrimPrefix(path, "/api/v1"), "menu")
		for method, operation := range item.Operations() {
			for _, parameter := range operation.Parameters {
				if parameter.Value.In != openapi3.ParameterInQuery {
					continue
				}
				name := parameter.Value.Name
				route := method + " " + path + "?" + name + "=1&" + name + "=2"
				s.admin.expect(http.StatusBadRequest, route, nil).contains(name + " is given twice")
				tried++
			}
		}
	}
	if tried == 0 {
		t.Error("the document has no query parameter")
	}
}

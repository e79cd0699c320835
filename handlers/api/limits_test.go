package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

func TestTheDocumentStatesTheLengthThatEachFilterAllows(t *testing.T) {
	t.Parallel()
	s := newService(t)
	parameters := s.spec.Document.Paths.Find("/api/v1/links").Get.Parameters
	for _, name := range []string{"q", "tag"} {
		limit := parameters.GetByInAndName(openapi3.ParameterInQuery, name).Schema.Value.MaxLength
		if limit == nil {
			t.Fatalf("%s has no maxLength", name)
		}
		longest := fmt.Sprintf("GET /links?%s=%s", name, strings.Repeat("a", int(*limit)))
		s.admin.expect(http.StatusOK, longest, nil)
		s.admin.expect(http.StatusUnprocessableEntity, longest+"a", nil).contains(fmt.Sprint("the limit is ", *limit))
	}
}

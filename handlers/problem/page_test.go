package problem_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"linkledger/handlers/api"
	"linkledger/internal/testing/apispec"
)

const root = "../.."

// kindsOnPage reads docs/problems.md. Each kind is true if it is listed as one that routes of the API give.
func kindsOnPage(t *testing.T) map[kind]bool {
	t.Helper()
	page, err := os.ReadFile(root + "/docs/problems.md")
	if err != nil {
		t.Fatal(err)
	}
	ofRoutes, others, _ := strings.Cut(string(page), "## Outside the routes")
	row := regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| ([0-9]+) \\| .+ \\|$")
	kinds := map[kind]bool{}
	for _, part := range []string{others, ofRoutes} {
		for _, cells := range row.FindAllStringSubmatch(part, -1) {
			status, _ := strconv.Atoi(cells[2])
			kinds[kind{cells[1], status}] = part == ofRoutes
		}
	}
	return kinds
}

func TestThePageHasEveryProblemOfTheCodeAndNoMore(t *testing.T) {
	unmade := kindsOnPage(t)
	for k, place := range kindsInCode(t) {
		if _, isListed := unmade[k]; !isListed {
			t.Errorf("%s: docs/problems.md lacks %v", place, k)
		}
		delete(unmade, k)
	}
	for k := range unmade {
		t.Errorf("docs/problems.md has %v, but the code does not", k)
	}
}

func TestThePageAndTheOpenAPIDocumentAgree(t *testing.T) {
	page := kindsOnPage(t)
	documented := map[string]bool{}
	for path, item := range apispec.Load(t, api.Document()).Document.Paths.Map() {
		for method, operation := range item.Operations() {
			for key, response := range operation.Responses.Map() {
				status, _ := strconv.Atoi(key)
				causes := apispec.Causes(response)
				if status >= 400 && len(causes) == 0 {
					t.Errorf("%s %s has no x-problems for %d", method, path, status)
				}
				for _, cause := range causes {
					documented[cause] = true
					// A 200 lists the problems of a bulk request's items, which have statuses of their own.
					if !page[kind{cause, status}] && (status >= 400 || !hasCause(page, cause)) {
						t.Errorf("%s %s has %s for %d, but docs/problems.md does not", method, path, cause, status)
					}
				}
			}
		}
	}
	for k, isOfRoutes := range page {
		if isOfRoutes && !documented[k.cause] {
			t.Errorf("no route in openapi.yaml has %v", k)
		}
	}
}

func hasCause(page map[kind]bool, cause string) bool {
	for k, isOfRoutes := range page {
		if isOfRoutes && k.cause == cause {
			return true
		}
	}
	return false
}

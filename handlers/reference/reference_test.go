package reference_test

import (
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"linkledger/handlers/api"
	"linkledger/handlers/reference"
)

func get(t *testing.T, document []byte) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	reference.New(document, "https://sho.example/s", "/s").
		ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
	return w
}

// article gives the text of one entry, with single spaces.
func article(page, id string) string {
	_, rest, _ := strings.Cut(page, `<article id="`+id+`"`)
	entry, _, _ := strings.Cut(rest, "</article>")
	text := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(strings.ReplaceAll(entry, "</p>", " "), "")
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

func shows(t *testing.T, page, id string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if entry := article(page, id); !strings.Contains(entry, text) {
			t.Errorf("%s lacks %q: %s", id, text, entry)
		}
	}
}

func TestEveryOperationIsShown(t *testing.T) {
	page := get(t, api.Document()).Body.String()
	document, err := openapi3.NewLoader().LoadFromData(api.Document())
	if err != nil {
		t.Fatal(err)
	}
	for path, item := range document.Paths.Map() {
		for method, o := range item.Operations() {
			want := []string{method + " " + path, o.Summary, o.Description, "https://sho.example/s/api/v1/"}
			for _, p := range append(o.Parameters, item.Parameters...) {
				want = append(want, p.Value.Name+" ", "in "+p.Value.In, p.Value.Description)
			}
			if o.RequestBody != nil {
				for name := range o.RequestBody.Value.Content.Get("application/json").Schema.Value.Properties {
					want = append(want, name+" ")
				}
			}
			for status, response := range o.Responses.Map() {
				want = append(want, status+" "+*response.Value.Description)
			}
			shows(t, page, o.OperationID, want...)
		}
	}
}

func TestEveryLinkWithinThePageHasOneTarget(t *testing.T) {
	page := get(t, api.Document()).Body.String()
	links := regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1)
	if len(links) == 0 {
		t.Fatal("there are no links")
	}
	for _, link := range links {
		if n := strings.Count(page, ` id="`+link[1]+`"`); n != 1 {
			t.Errorf("#%s has %d targets", link[1], n)
		}
	}
	for _, want := range []string{`href="/s/api/openapi.json"`, `href="/s/console/"`} {
		if !strings.Contains(page, want) {
			t.Errorf("there is no %s", want)
		}
	}
}

func TestFieldsAreSpeltOutInTheFilesOrder(t *testing.T) {
	page := get(t, api.Document()).Body.String()
	shows(t, page, "createLinks", "links array of BulkLink required 1 to 1000 items.")
	shows(t, page, "schema-BulkLink", "url string required", "idempotencyKey string at most 255 characters")
	shows(
		t, page, "createAccount", "name string required",
		"roles array of string required at least 1 item. Values: owner reviewer",
	)
	shows(
		t, page, "schema-Link", "code string required shortUrl string required shortDomain string",
		"blocks array of Block",
	)
	shows(t, page, "resolveShortUrl", "curl 'https://sho.example/s/api/v1/resolve?link=LINK'")
	shows(t, page, "revokeKey", "curl -X DELETE 'https://sho.example/s/api/v1/accounts/ID/keys/KEY_ID'", "Bearer")
	if strings.Contains(article(page, "fileReport"), "Bearer") {
		t.Error("a report needs no key")
	}
}

func TestProblemsEventsAndWebhooksAreShown(t *testing.T) {
	page := get(t, api.Document()).Body.String()
	shows(t, page, "blockLink", "Errors: 400 401 403 404 409 412", "Types: link-purged destination-changed")
	shows(t, page, "addWebhook", "The body is a WebhookMessage.", "webhook-signature string, in header")
	shows(t, page, "schema-EventData", "LinkCreatedData LinkRetargetedData")
	shows(t, page, "schema-LinkBlockedPayload", "link.blocked", "code string required", "blockId string required")
}

func TestABrokenDocumentIsAnError(t *testing.T) {
	if w := get(t, []byte("paths: [")); w.Code < http.StatusInternalServerError {
		t.Errorf("the status is %d", w.Code)
	}
}

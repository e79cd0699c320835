package api

import (
	_ "embed" // for the document
	"net/http"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"linkledger/handlers/problem"
)

var (
	//go:embed openapi.yaml
	openAPISource string
	//go:embed openapi_events.yaml
	eventSchemasSource string
)

// Document gives the OpenAPI document, as YAML. The first file ends with the schemas, so those of events are indented
// to join them.
func Document() []byte {
	return []byte(openAPISource + strings.ReplaceAll("\n"+eventSchemasSource, "\n", "\n    "))
}

// openAPI serves the document as JSON. It is kept as YAML because people edit it.
func openAPI(baseURL string) http.HandlerFunc {
	load := sync.OnceValues(func() (map[string]any, error) {
		document := map[string]any{"servers": []map[string]string{{"url": baseURL}}}
		err := yaml.Unmarshal(Document(), &document)
		delete(document, "x-shared") // Its parts have been merged into the responses.
		return document, err
	})
	return func(w http.ResponseWriter, _ *http.Request) {
		document, err := load()
		if err != nil {
			problem.From(err).Write(w)
			return
		}
		okResponse(document).write(w)
	}
}

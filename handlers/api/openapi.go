package api

import (
	_ "embed" // for the document
	"net/http"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"linkledger/handlers/problem"
)

//go:embed openapi.yaml
var openAPISource []byte

// Document gives the OpenAPI document, as YAML.
func Document() []byte { return slices.Clone(openAPISource) }

// openAPI serves the document as JSON. It is kept as YAML because people edit it.
func openAPI(baseURL string) http.HandlerFunc {
	load := sync.OnceValues(func() (map[string]any, error) {
		document := map[string]any{"servers": []map[string]string{{"url": baseURL}}}
		return document, yaml.Unmarshal(openAPISource, &document)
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

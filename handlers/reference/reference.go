// Package reference shows the OpenAPI document as one page, for people to read.
package reference

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the template and the style
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"linkledger/handlers/pages"
	"linkledger/handlers/problem"
)

var (
	//go:embed reference.html
	source string
	//go:embed reference.css
	ownStyle string
)

// New gives the page for an OpenAPI document in YAML. The base URL is the API's, with its path, and basePath is that
// path alone. The page is made at the first request, so that it costs a process nothing to start.
func New(document []byte, baseURL, basePath string) http.Handler {
	style := pages.Theme() + ownStyle
	hash := sha256.Sum256([]byte(style))
	policy := "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) +
		"'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
	load := sync.OnceValues(func() ([]byte, error) {
		return render(document, site{
			BaseURL:  strings.TrimSuffix(baseURL, "/"),
			BasePath: basePath,
			Style:    template.CSS(style), //nolint:gosec // It is our own embedded files.
		})
	})
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		body, err := load()
		if err != nil {
			problem.From(err).Write(w)
			return
		}
		problem.SetHeaders(w.Header(), http.StatusOK)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		_, _ = w.Write(body) // It fails only if the client has gone.
	})
}

func render(text []byte, s site) ([]byte, error) {
	loader := openapi3.Loader{IncludeOrigin: true}
	d, err := loader.LoadFromData(text)
	if err != nil {
		return nil, fmt.Errorf("reading the OpenAPI document: %w", err)
	}
	var body bytes.Buffer
	err = template.Must(template.New("reference").Parse(source)).Execute(&body, newPage(d, s))
	return body.Bytes(), err
}

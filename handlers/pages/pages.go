// Package pages renders the pages that visitors see in place of a redirect.
package pages

import (
	"crypto/sha256"
	_ "embed" // for the templates
	"encoding/base64"
	"html/template"
	"net/http"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

var (
	//go:embed pages.html
	source string
	//go:embed pages.css
	style string
)

// A Name picks a page.
type Name string

// The pages.
const (
	Home        Name = "home"
	Preview     Name = "preview"
	NotFound    Name = "not-found"
	Gone        Name = "gone"
	Blocked     Name = "blocked"
	SlowDown    Name = "slow-down"
	Unavailable Name = "unavailable"
)

// A View is what a page may show. Only the preview is given a destination.
type View struct {
	Code        domain.Code
	Status      domain.Status
	Title       domain.Title
	Destination domain.Destination
	Host        string
	Blocks      []domain.Block
	Contact     string
}

// Pages renders pages.
type Pages struct {
	templates *template.Template
	policy    string
}

// New parses the templates.
func New() *Pages {
	functions := template.FuncMap{"style": func() template.CSS { return template.CSS(style) }} //nolint:gosec // It is our own embedded file.
	hash := sha256.Sum256([]byte(style))
	return &Pages{
		templates: template.Must(template.New("pages").Funcs(functions).Parse(source)),
		policy:    "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'; base-uri 'none'; frame-ancestors 'none'",
	}
}

// Write sends a page, which nobody may cache.
func (p *Pages) Write(w http.ResponseWriter, status int, name Name, view View) {
	problem.SetHeaders(w.Header(), status)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", p.policy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(status)
	_ = p.templates.ExecuteTemplate(w, string(name), view) // It fails only if the client has gone.
}

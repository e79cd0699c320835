// Package pages renders the pages that visitors see in place of a redirect.
package pages

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the templates
	"encoding/base64"
	"html/template"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

var (
	//go:embed pages.html
	source string
	//go:embed theme.css
	theme string
)

// Theme gives the style sheet that every page of the product begins with. It must hold no
// comment, since templates remove those, and the policy's hash would no longer match.
func Theme() string { return theme }

// A Name picks a page.
type Name string

// The pages.
const (
	Preview      Name = "preview"
	NotFound     Name = "not-found"
	Gone         Name = "gone"
	Blocked      Name = "blocked"
	Scheduled    Name = "scheduled"
	Password     Name = "password"
	Limited      Name = "limited"
	TooManyTries Name = "too-many-tries"
	QueryTooLong Name = "query-too-long"
	SlowDown     Name = "slow-down"
	Unavailable  Name = "unavailable"
	NoConsole    Name = "no-console"
)

// A View is what a page may show. Only the preview is given a destination.
type View struct {
	Code        domain.Code
	Status      domain.Status
	Destination domain.Destination
	// Leads are all of the link's destinations, if it has more than one.
	Leads  []domain.Lead
	Blocks []domain.Block

	StartsAt      time.Time
	WrongPassword bool
	WaitMinutes   int
}

// A Site is what every page knows of the service.
type Site struct {
	// BaseURL, and BasePath which is its path, have no final slash.
	BaseURL, BasePath string
	// Console is the console's address, with no final slash. It is only a path unless the console is on another host.
	Console    string
	Contact    string
	SampleData bool
}

// ConsoleFrom gives the console's address as a link's pages refer to it. Another short domain's host may not serve it.
func (s Site) ConsoleFrom(code domain.Code) string {
	if code.ShortDomain() != domain.DefaultShortDomain && strings.HasPrefix(s.Console, "/") {
		return s.BaseURL + "/console"
	}
	return s.Console
}

// PathOf gives a link's address on its own host.
func (s Site) PathOf(code domain.Code) string {
	if code.ShortDomain() != domain.DefaultShortDomain {
		return "/" + code.Path().Escaped()
	}
	return s.BasePath + "/" + code.Path().Escaped()
}

// Pages renders pages. Their style is inline, since a process that only redirects serves no assets.
type Pages struct {
	templates *template.Template
	policy    string
	// fixed holds the pages that never vary, since they are the ones that a flood gets.
	fixed map[Name][]byte
}

// New parses the templates.
func New(site Site) *Pages {
	functions := template.FuncMap{
		"style": func() template.CSS { return template.CSS(theme) }, //nolint:gosec // It is our own embedded file.
		"site":  func() Site { return site },
	}
	hash := sha256.Sum256([]byte(theme))
	p := &Pages{
		fixed:     map[Name][]byte{},
		templates: template.Must(template.New("pages").Funcs(functions).Parse(source)),
		policy: "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) +
			"'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
	}
	for _, name := range []Name{NotFound, SlowDown, Unavailable} {
		p.fixed[name] = p.execute(name, View{})
	}
	return p
}

// A Page is ready to be sent. Its body may be shared, and must not be changed.
type Page struct {
	Header http.Header
	Body   []byte
}

// Render gives a page, which nobody may cache.
func (p *Pages) Render(status int, name Name, view View) Page {
	header := http.Header{}
	problem.SetHeaders(header, status)
	header.Set("Content-Type", "text/html; charset=utf-8")
	policy := p.policy
	// Browsers hold the redirect after a form to form-action too, so a page with a form can have none.
	if name != Password && name != Limited {
		policy += "; form-action 'none'"
	}
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "no-referrer")
	body, fixed := p.fixed[name]
	if !fixed {
		body = p.execute(name, view)
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	return Page{Header: header, Body: body}
}

func (p *Pages) execute(name Name, view View) []byte {
	var body bytes.Buffer
	_ = p.templates.ExecuteTemplate(&body, string(name), view) // The tests render every page.
	return body.Bytes()
}

// Write sends a page.
func (p *Pages) Write(w http.ResponseWriter, status int, name Name, view View) {
	page := p.Render(status, name, view)
	maps.Copy(w.Header(), page.Header)
	w.WriteHeader(status)
	_, _ = w.Write(page.Body) // It fails only if the client has gone.
}

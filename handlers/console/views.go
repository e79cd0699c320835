package console

import (
	"embed"
	"html/template"
	"io/fs"
	"path"
	"slices"
	"strings"

	"linkledger/domain"
)

//go:embed templates
var templateFiles embed.FS

// views holds a template for each file in templates/, joined with the layout and the parts in templates/parts/.
type views map[string]*template.Template

// parseViews panics at a fault, since the templates are built into the binary.
func parseViews(functions template.FuncMap) views {
	shared := template.Must(template.New("").Funcs(functions).ParseFS(templateFiles, "templates/parts/*.html"))
	names, _ := fs.Glob(templateFiles, "templates/*.html") // It fails only for a malformed pattern.
	parsed := views{}
	for _, name := range names {
		view := template.Must(template.Must(shared.Clone()).ParseFS(templateFiles, name))
		parsed[strings.TrimSuffix(path.Base(name), ".html")] = view
	}
	return parsed
}

func (s *server) templateFunctions(files assets) template.FuncMap {
	return template.FuncMap{
		"root":          func() string { return s.root },
		"asset":         func(name string) string { return s.root + "/assets/" + name + "?v=" + files[name].version },
		"shortURL":      s.shortURL,
		"shortPrefix":   s.shortPrefix,
		"linkName":      s.linkName,
		"noticeHeading": s.noticeHeading,
		"otherLeads":    otherLeads,
		"sameLeads":     slices.Equal[[]domain.Lead],
		"hostsOf":       hostsOf,
		"systems":       systemChoices,
		"devices":       deviceChoices,
		"countries":     countryChoices,
		"number":        number[int64],
		"count":         count[int],
		"total":         number[int],
		"change":        changeText,
		"wait":          waitText,
		"tone":          tone,
		"roles":         domain.Roles,
		"teamRoles":     domain.TeamRoles,
		"scopes":        domain.Scopes,
		// A template asks the domain's rule before it shows a button, as in: if allowed .Caller.MayAudit.
		"allowed": func(refusal error) bool { return refusal == nil },

		// A template adds to a field through a pipeline, which passes the field as the last argument.
		"hint":     withHint,
		"example":  withExample,
		"suggest":  withSuggestions,
		"type":     withType,
		"required": asRequired,
		"readOnly": withReadOnly,
		"option":   withOption,
		"options":  withOptions,
	}
}

func (s *server) shortURL(code domain.Code) string { return s.Queries.ShortURL(code) }

// tone gives the colour of a badge.
func tone(status string) string {
	switch status {
	case "active", "upheld", "current":
		return "good"
	case "open", "expired", "scheduled", "exhausted", "running", "undoing", "partly-undone", "behind",
		"paused", "held", "on hold", "set-aside":
		return "warn"
	case "blocked", "rejected", "suspended", "deactivated", "halted", "unavailable", "failing":
		return "bad"
	}
	return ""
}

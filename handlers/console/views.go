package console

import (
	"embed"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"linkledger/domain"
)

//go:embed templates
var templateFiles embed.FS

// views holds a template for each file in templates/, joined with the layout and the parts in templates/parts/.
type views map[string]*template.Template

func parseViews(functions template.FuncMap) (views, error) {
	shared, err := template.New("").Funcs(functions).ParseFS(templateFiles, "templates/parts/*.html")
	if err != nil {
		return nil, err
	}
	names, err := fs.Glob(templateFiles, "templates/*.html")
	parsed := views{}
	for _, name := range names {
		view, err := shared.Clone()
		if err == nil {
			parsed[strings.TrimSuffix(path.Base(name), ".html")], err = view.ParseFS(templateFiles, name)
		}
		if err != nil {
			return nil, err
		}
	}
	return parsed, err
}

func (s *server) templateFunctions(files assets) template.FuncMap {
	return template.FuncMap{
		"root":      func() string { return s.root },
		"asset":     func(name string) string { return s.root + "/assets/" + name + "?v=" + files[name].version },
		"shortURL":  s.shortURL,
		"shortHost": func() string { _, rest, _ := strings.Cut(s.BaseURL, "://"); return rest },
		"number":    number[int64],
		"count":     count[int],
		"tone":      tone,
		"roles":     domain.Roles,

		"hint":     func(text string, f field) field { f.Hint = text; return f },
		"example":  func(text string, f field) field { f.Example = text; return f },
		"type":     func(kind string, f field) field { f.Type = kind; return f },
		"required": func(f field) field { f.Required = true; return f },
		"readOnly": func(on bool, f field) field { f.ReadOnly = on; return f },
		"option": func(value, label string, f field) field {
			f.Options = append(f.Options, option{value, label})
			return f
		},
		"options": func(options []option, f field) field { f.Options = append(f.Options, options...); return f },
	}
}

func (s *server) shortURL(code domain.Code) string { return s.BaseURL + "/" + string(code) }

func number[N int | int64](n N) string { return message.NewPrinter(language.English).Sprint(n) }

// count gives a number with its noun, which must have a regular plural.
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func join[T ~string](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return strings.Join(texts, ", ")
}

// tone gives the colour of a badge.
func tone(status string) string {
	switch status {
	case "active", "upheld", "current":
		return "good"
	case "open", "expired", "running", "undoing", "behind":
		return "warn"
	case "blocked", "rejected", "suspended", "halted", "unavailable":
		return "bad"
	}
	return ""
}

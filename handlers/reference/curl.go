package reference

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// curl gives a command for a POSIX shell. Words in capitals stand for the reader's own values.
func (d *document) curl(baseURL string, e endpoint, body message) string {
	path := e.Path
	query := url.Values{}
	for _, p := range e.Parameters {
		path = strings.ReplaceAll(path, "{"+p.Name+"}", placeholder(p.Name))
		if p.In == "query" && p.Required {
			query.Set(p.Name, placeholder(p.Name))
		}
	}
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	command := "curl "
	if e.Method != http.MethodGet {
		command += "-X " + e.Method + " "
	}
	lines := []string{command + quote(baseURL+path)}
	if e.NeedsKey {
		lines = append(lines, `-H "Authorization: Bearer $LINKLEDGER_KEY"`)
	}
	if s, ok := body.schema(); ok {
		lines = append(lines, "-H 'Content-Type: application/json'", "-d "+quote(d.sample(e.ID, "", s, "  ")))
	}
	return strings.Join(lines, " \\\n  ")
}

// sample gives the least JSON that does something useful.
func (d *document) sample(operation, name string, s schema, indent string) string {
	s = d.resolve(s)
	switch {
	case s.Type == "object":
		var members []string
		for _, p := range s.Properties {
			if slices.Contains(s.Required, p.name) || worthShowing(operation, p.name) {
				members = append(
					members,
					"\n"+indent+"  "+strconv.Quote(p.name)+": "+d.sample(operation, p.name, p.value, indent+"  "),
				)
			}
		}
		if len(members) == 0 {
			return "{}"
		}
		return "{" + strings.Join(members, ",") + "\n" + indent + "}"
	case s.Items != nil:
		return "[" + d.sample(operation, name, *s.Items, indent) + "]"
	case s.Type == "boolean":
		return "true"
	case s.Type == "integer":
		return cmp.Or(s.Example, s.Default, s.Minimum, "1")
	case len(s.Enum) > 0:
		return strconv.Quote(s.Enum[0])
	}
	return strconv.Quote(cmp.Or(s.Example, sampleText(name)))
}

// worthShowing picks the optional fields without which a request would be refused, or would do nothing,
// since the schemas cannot say "one of these". A sweep is shown as a dry run, so that pasting it blocks nothing.
func worthShowing(operation, name string) bool {
	return slices.Contains(map[string][]string{
		"editLink":     {"title"},
		"editAccount":  {"name"},
		"addKey":       {"label"},
		"decideReport": {"reason"},
		"startSweep":   {"domain", "reason", "dryRun"},
		"importLinks":  {"url", "code"},
		"addRule":      {"domain"},
	}[operation], name)
}

func sampleText(name string) string {
	return cmp.Or(map[string]string{
		"title": "Summer menu",
		"name":  "Marketing",
		"label": "Laptop",
		"link":  "CODE",
	}[name], placeholder(name))
}

// placeholder turns keyId into KEY_ID.
func placeholder(name string) string {
	return strings.ToUpper(regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(name, "${1}_$2"))
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

package reference

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// curl gives a command for a POSIX shell. Words in capitals stand for the reader's own values.
func curl(baseURL string, e endpoint, body *openapi3.SchemaRef) string {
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
	if body != nil {
		lines = append(lines, "-H 'Content-Type: application/json'", "-d "+quote(sample(e.ID, "", body, "  ")))
	}
	return strings.Join(lines, " \\\n  ")
}

// sample gives the least JSON that does something useful.
func sample(operation, name string, ref *openapi3.SchemaRef, indent string) string {
	s := resolve(ref)
	switch {
	case s.typeName == "object":
		var members []string
		for _, p := range s.properties {
			if slices.Contains(s.Required, p.name) || worthShowing(operation, p.name) {
				value := sample(operation, p.name, p.schema, indent+"  ")
				members = append(members, "\n"+indent+"  "+strconv.Quote(p.name)+": "+value)
			}
		}
		if len(members) == 0 {
			return "{}"
		}
		return "{" + strings.Join(members, ",") + "\n" + indent + "}"
	case s.Items != nil:
		return "[" + sample(operation, name, s.Items, indent) + "]"
	case s.typeName == "boolean":
		return "true"
	case s.typeName == "integer":
		return cmp.Or(text(s.Example), text(s.Default), text(s.Min), "1")
	case len(s.Enum) > 0:
		return strconv.Quote(text(s.Enum[0]))
	}
	return strconv.Quote(cmp.Or(text(s.Example), sampleText(name)))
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

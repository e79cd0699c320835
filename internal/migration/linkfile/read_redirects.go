package linkfile

import (
	"slices"
	"strings"
)

// A _redirects file, as Netlify and Cloudflare Pages take it, has a rule on each line:
//
//	/menu   https://example.org/menu   302

// splitRule gives the words of a line. It keeps a comment only if that is the whole line.
func splitRule(line string) []string {
	rule, _, _ := strings.Cut(strings.TrimSpace(line), " #")
	return strings.Fields(rule)
}

// isRedirects reports whether lines have rules for paths, and are no table with a header.
func isRedirects(sample []record) bool {
	isAddress := func(word string) bool { return (isPath(word) || hasScheme(word)) && !strings.ContainsAny(word, ",;") }
	isForPath := func(r record) bool {
		to := cellAt(r.cells, 1)
		return isPath(r.cells[0]) && isAddress(r.cells[0]) && (isPath(to) || hasScheme(to))
	}
	namesColumn := func(word string) bool { return isKnownName(fold(word)) || strings.ContainsAny(word, ",;") }
	rules := withoutComments(sample)
	first := slices.IndexFunc(rules, isForPath)
	return first >= 0 && !slices.ContainsFunc(rules[:first], func(r record) bool {
		return !isAddress(r.cells[0]) && slices.ContainsFunc(r.cells, namesColumn)
	})
}

// ruleHeaders name the words of a rule. A condition, such as Role=admin, is a restriction.
var ruleHeaders = []string{"source", "destination", "status", "conditions"}

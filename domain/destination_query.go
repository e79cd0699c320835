package domain

import (
	"slices"
	"strings"
)

// These bound a query that is to be forwarded, since every visit pays for reading it.
const (
	maxForwardedBytes      = 8192
	maxForwardedParameters = 100
)

// CanForward reports whether a visitor's query is short enough to be forwarded.
func CanForward(query string) bool {
	separators := strings.Count(query, "&") + strings.Count(query, ";")
	return len(query) <= maxForwardedBytes && separators < maxForwardedParameters
}

// withQuery adds a visitor's parameters to a web address, as they were sent, before its fragment. It leaves out those
// that the destination has itself, or a visitor could steer a link to a page that no scanner has seen.
func (d Destination) withQuery(query string) Destination {
	if query == "" || !d.isWeb() {
		return d
	}
	address, fragment, hasFragment := strings.Cut(string(d), "#")
	_, stored, hasQuery := strings.Cut(address, "?")
	storedNames := map[string]bool{}
	for _, name := range namesIn(stored) {
		storedNames[name] = true
	}
	isStored := func(name string) bool { return storedNames[name] }
	var added []string
	for parameter := range strings.SplitSeq(query, "&") {
		if parameter != "" && !slices.ContainsFunc(namesIn(parameter), isStored) {
			added = append(added, parameter)
		}
	}
	switch {
	case len(added) == 0:
		return d
	case !hasQuery:
		address += "?"
	case stored != "" && !strings.HasSuffix(stored, "&"):
		address += "&"
	}
	// No browser sends these unescaped. From another client, they would end the query or spoil the header.
	address += strings.ReplaceAll(escapeSpacesAndNonASCII(strings.Join(added, "&")), "#", "%23")
	if hasFragment {
		address += "#" + fragment
	}
	return Destination(address)
}

// namesIn gives every name by which some server might know a query's parameters. Some split at semicolons, and some
// ignore case. Most read id[], id[a] and even [id] as parts of id. PHP ends a name at a zero byte, and reads a full
// stop, a space or an unmatched bracket as an underscore.
func namesIn(query string) []string {
	var names []string
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, _, _ := strings.Cut(parameter, "=")
		name, _, _ = strings.Cut(unescape(strings.ReplaceAll(name, "+", " ")), "\x00")
		name = strings.TrimLeft(strings.ToLower(name), " []")
		if bracket := strings.IndexAny(name, "[]"); bracket >= 0 {
			names = append(names, asUnderscores.Replace(name[:bracket]))
		}
		names = append(names, asUnderscores.Replace(name))
	}
	return names
}

var asUnderscores = strings.NewReplacer(".", "_", " ", "_", "[", "_")

package domain

import (
	"slices"
	"strings"
)

// withQuery adds a visitor's parameters to a web address, as they were sent, before its fragment. It leaves out those
// that the destination has itself, or a visitor could steer a link to a page that no scanner has seen.
func (d Destination) withQuery(query string) Destination {
	if query == "" || !d.isWeb() {
		return d
	}
	address, fragment, hasFragment := strings.Cut(string(d), "#")
	_, stored, hasQuery := strings.Cut(address, "?")
	isStored := storedNames(stored).has
	var added []string
	for parameter := range strings.SplitSeq(query, "&") {
		if parameter != "" && !slices.ContainsFunc(parameterNames(parameter), isStored) {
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

// parameterNames gives the names in a query, so that two which some server takes for one are the same. Some split at
// semicolons and some ignore case. PHP drops leading spaces, and reads a full stop or a space as an underscore.
func parameterNames(query string) []string {
	var names []string
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, _, _ := strings.Cut(parameter, "=")
		name = strings.TrimSpace(unescape(strings.ReplaceAll(name, "+", " ")))
		name, _, _ = strings.Cut(name, "\x00")
		names = append(names, separators.Replace(strings.ToLower(name)))
	}
	return names
}

var separators = strings.NewReplacer(".", "_", " ", "_")

// A nameSet has the names of a destination's own parameters. A name such as id[] is also there as id, marked false.
type nameSet map[string]bool

func storedNames(query string) nameSet {
	names := nameSet{}
	for _, name := range parameterNames(query) {
		if array, _, isElement := strings.Cut(name, "["); isElement && !names[array] {
			names[array] = false
		}
		names[name] = true
	}
	return names
}

// has reports whether a visitor's parameter could replace a stored one: id and id[] can, but id[a] and id[b] cannot.
func (s nameSet) has(name string) bool {
	_, isStored := s[name]
	array, _, _ := strings.Cut(name, "[")
	return isStored || s[array]
}

package domain

import (
	"slices"
	"strconv"
	"strings"
)

const maxPlainAliasLength = 64

// ParseAlias checks a path that an owner chose on a short domain. It changes nothing but how accents are composed.
func (d ShortDomain) ParseAlias(text string) (Path, error) {
	alias := normalPath(text)
	switch {
	case !d.WideAliases && !alias.IsPlain():
		return "", invalid("alias-invalid", "alias", "may hold only the letters A-Z and a-z, digits, - and _")
	case !d.WideAliases && (alias == "" || len(alias) > maxPlainAliasLength):
		return "", invalid("alias-invalid", "alias",
			"must have 1 to %d characters, not %d", maxPlainAliasLength, len(alias))
	case alias.fault() != "":
		return "", invalid("alias-invalid", "alias", "%s", alias.fault())
	case alias.Reserved() || alias.lowered().isRoute() || d.isInBasePath(alias) || d.isInBasePath(alias.lowered()):
		return "", invalid("alias-reserved", "alias", "%q is a reserved word, or looks like one", text)
	}
	return alias, nil
}

// ParseImportedPath checks a path that is already in use elsewhere.
// An admin may bring any that a visit can reach; anyone else, only what could be an alias.
func (d ShortDomain) ParseImportedPath(by Caller, text string) (Path, error) {
	path := normalPath(text)
	_, aliasErr := d.ParseAlias(text)
	switch {
	case len(path) > maxPathBytes:
		return "", invalid("code-invalid", "code", "%s", path.fault())
	case path.isRoute() || d.isInBasePath(path):
		return "", invalid("code-reserved", "code", "%q is one of this service's own addresses", text)
	case path.fault() != "":
		return "", invalid("code-invalid", "code", "%q %s", text, path.fault())
	case aliasErr != nil && !by.Has(RoleAdmin):
		return "", invalid("code-needs-admin", "code", "%q is too long for an alias, has other characters, "+
			"or is too like a reserved word; an admin can import it", text)
	}
	return path, nil
}

// isInBasePath reports whether a visit to a wide path would lose its beginning, when the base path is taken off.
func (d ShortDomain) isInBasePath(path Path) bool {
	return d.basePath != "" && !path.IsPlain() && strings.HasPrefix("/"+string(path)+"/", d.basePath+"/")
}

// reservedWords are our routes, and names that a visitor would take for the service's own pages.
var reservedWords = skeletons(
	"api", "console", "healthz", "readyz", "metrics", "openapi", "robots", "favicon",
	"admin", "login", "logout", "signin", "signup", "linkledger",
)

var lookalikes = strings.NewReplacer(
	"-", "", "_", "", "0", "o", "1", "i", "l", "i", "3", "e", "4", "a", "5", "s", "7", "t", "rn", "m",
)

// skeleton gives the same text for words that look alike, such as "login" and "L0g-in".
func skeleton(word string) string { return lookalikes.Replace(strings.ToLower(word)) }

func skeletons(words ...string) []string {
	for i, word := range words {
		words[i] = skeleton(word)
	}
	return words
}

// Reserved reports whether the path's first segment is, or could be misread as, a reserved word.
func (p Path) Reserved() bool {
	return slices.Contains(reservedWords, skeleton(string(p.firstSegment())))
}

// Variant gives a valid alias close to this one, different for each n from 2 up.
func (p Path) Variant(n int) Path {
	suffix := "-" + strconv.Itoa(n)
	limit := maxPlainAliasLength
	if !p.IsPlain() {
		limit = maxPathBytes
	}
	kept := string(p[:min(len(p), limit-len(suffix))])
	return Path(strings.ToValidUTF8(kept, "") + suffix)
}

// AliasTaken refuses an alias that names a link, or once did.
func AliasTaken(alias Path, suggestions []Path) *Refusal {
	return &Refusal{
		Kind: Conflict, Cause: "alias-taken", Field: "alias", Suggestions: suggestions,
		Message: "alias " + strconv.Quote(string(alias)) + " is taken; a name is never issued twice",
	}
}

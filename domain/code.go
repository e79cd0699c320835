package domain

import (
	"slices"
	"strconv"
	"strings"
)

// A Code names a link. Generated codes and aliases share one case-sensitive namespace.
type Code string

const (
	minAliasLength = 3
	maxAliasLength = 64
	maxCodeLength  = 100
)

// ParseCode reads the name of a link that may exist. It is wider than
// ParseAlias, since names brought from elsewhere may be shorter or longer.
func ParseCode(text string) (Code, bool) {
	if text == "" || len(text) > maxCodeLength || !inCodeAlphabet(text) {
		return "", false
	}
	return Code(text), true
}

// ParseAlias checks a name that an owner chose. It never alters it.
func ParseAlias(text string) (Code, error) {
	switch {
	case !inCodeAlphabet(text):
		return "", invalid("alias-invalid", "alias", "may hold only the letters A-Z and a-z, digits, - and _")
	case len(text) < minAliasLength || len(text) > maxAliasLength:
		return "", invalid("alias-invalid", "alias",
			"must have %d to %d characters, not %d", minAliasLength, maxAliasLength, len(text))
	case Code(text).Reserved():
		return "", invalid("alias-reserved", "alias", "%q is a reserved word, or looks like one", text)
	}
	return Code(text), nil
}

func inCodeAlphabet(text string) bool {
	for _, c := range []byte(text) {
		if !isAlphanumeric(c) && c != '-' && c != '_' {
			return false
		}
	}
	return true
}

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z'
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

// Reserved reports whether the name is, or could be misread as, a reserved word.
func (c Code) Reserved() bool { return slices.Contains(reservedWords, skeleton(string(c))) }

// Variant gives a valid alias close to this one, different for each n from 2 up.
func (c Code) Variant(n int) Code {
	suffix := "-" + strconv.Itoa(n)
	return c[:min(len(c), maxAliasLength-len(suffix))] + Code(suffix)
}

// AliasTaken refuses an alias that names a link, or once did.
func AliasTaken(alias Code, suggestions []Code) *Refusal {
	return &Refusal{
		Kind: Conflict, Cause: "alias-taken", Field: "alias", Suggestions: suggestions,
		Message: "alias " + strconv.Quote(string(alias)) + " is taken; a name is never issued twice",
	}
}

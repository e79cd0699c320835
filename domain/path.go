package domain

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Path is what follows the host and its slash in a short URL, decoded and in Unicode's form NFC.
// A plain path has only the letters A-Z and a-z, digits, - and _. Any other is wide.
type Path string

const maxPathBytes = 200

// routes are the first segments of the paths that the service answers itself, or that browsers ask for unbidden.
var routes = []Path{"api", "console", "healthz", "readyz", "robots.txt", "favicon.ico"}

// normalPath gives the same Path for composed and decomposed letters, since keyboards and file systems differ in that.
func normalPath(text string) Path { return Path(norm.NFC.String(text)) }

// IsPlain reports whether the path has only letters A-Z and a-z, digits, - and _.
func (p Path) IsPlain() bool { return isPlainText(string(p)) }

// isPlainAndFits is a quick test that most good paths pass, and no bad one.
func (p Path) isPlainAndFits() bool { return p != "" && len(p) <= maxPathBytes && p.IsPlain() }

// fault says why the text cannot be a link's path, as a complaint that follows the name of a field. It is empty for a
// good path. No good path is one that a visit would trim, so no link can capture the visits to another.
func (p Path) fault() string {
	text := string(p)
	switch {
	case text == "":
		return "must not be empty"
	case len(text) > maxPathBytes:
		return fmt.Sprintf("has %d bytes; the limit is %d", len(text), maxPathBytes)
	case p.IsPlain():
		return ""
	case strings.ContainsRune(text, utf8.RuneError) || !norm.NFC.IsNormalString(text):
		return "was damaged by a wrong text encoding"
	case strings.ContainsFunc(text, isUnseen):
		return "must not hold a space, or a control or invisible character"
	case strings.ContainsAny(text, `?&#%\`):
		return `must not hold ?, &, #, % or \`
	case strings.ContainsAny(text[:1], "/.+"):
		return "must not begin with /, . or +"
	case strings.HasSuffix(text, "+") || strings.TrimRightFunc(text, isClosing) != text:
		return "must not end in +, / or punctuation, which a visit would drop"
	case slices.ContainsFunc(strings.Split(text, "/"), isDotSegment):
		return "must not have an empty segment, or one that is . or .."
	case p.isRoute():
		return "begins with one of this service's own addresses"
	}
	return ""
}

func isUnseen(r rune) bool {
	const brailleBlank = '\u2800'
	return !unicode.IsGraphic(r) || unicode.IsSpace(r) || isInvisible(r) || r == brailleBlank
}

func isDotSegment(segment string) bool { return segment == "" || segment == "." || segment == ".." }

func (p Path) firstSegment() Path {
	first, _, _ := strings.Cut(string(p), "/")
	return Path(first)
}

func (p Path) isRoute() bool { return slices.Contains(routes, p.firstSegment()) }

// Escaped gives the path as it is written in a URL, in ASCII.
func (p Path) Escaped() string {
	if p.IsPlain() {
		return string(p)
	}
	return (&url.URL{Path: string(p)}).EscapedPath()
}

// lowered gives the path with A-Z in lower case. Other letters stay, since their cases differ between languages.
func (p Path) lowered() Path {
	lowered := Path(strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return unicode.ToLower(r)
		}
		return r
	}, string(p)))
	// A small letter may have a composed form that its capital lacks.
	return normalPath(string(lowered))
}

func isPlainText(text string) bool {
	for _, c := range []byte(text) {
		if !isPlainByte(c) {
			return false
		}
	}
	return true
}

func isPlainByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z' || c == '-' || c == '_'
}

package domain

import (
	"regexp"
	"strings"
	"unicode"
)

// strayQuery matches parameters that a mailing or advertising program has added to the path and not to the query,
// as in /menu&utm_source=mail. It needs the equals sign, so that /q&a is never taken for /q.
var strayQuery = regexp.MustCompile(`[&?](?:amp;)?[\w.\[\]-]+=`)

// ParseVisitPath finds a link's path in the decoded path of a visit, and whether a + asks for its preview.
// It drops what sticks to a link on its way: closing punctuation, invisible characters and stray parameters.
func ParseVisitPath(visited string) (path Path, preview, ok bool) {
	name := strings.TrimPrefix(visited, "/")
	if path := Path(name); path.isPlainAndFits() {
		return path, false, true
	}
	name = withoutInvisible(name)
	if found := strayQuery.FindStringIndex(name); found != nil {
		name = name[:found[0]]
	}
	name, preview = strings.CutSuffix(strings.TrimRightFunc(name, isClosing), "+")
	path = normalPath(name)
	if path.fault() != "" {
		return "", preview, false
	}
	return path, preview, true
}

// isClosing reports whether a character may follow a link in a sentence.
func isClosing(r rune) bool {
	return strings.ContainsRune("/.,;:!?&)]}>'\"*`…。、，．；：！？", r) ||
		unicode.IsSpace(r) || unicode.In(r, unicode.Pe, unicode.Pf, unicode.Pi)
}

// isOpening reports whether a character may come before a link in a sentence.
func isOpening(r rune) bool {
	return strings.ContainsRune("(<'\"*`", r) || unicode.IsSpace(r) || unicode.In(r, unicode.Pi, unicode.Pf)
}

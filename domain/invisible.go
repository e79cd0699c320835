package domain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isInvisible reports whether a character takes no room on a page, as a zero-width space, a soft hyphen or a mark of
// writing direction does. Editors and chat programs add these around and inside URLs, where nobody can see them.
func isInvisible(r rune) bool {
	// The placeholder of an embedded object is copied along with text on phones.
	const objectPlaceholder = '\ufffc'
	if r < utf8.RuneSelf || unicode.Is(unicode.Prepended_Concatenation_Mark, r) {
		return false
	}
	return r == objectPlaceholder ||
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// withoutInvisible removes every invisible character.
func withoutInvisible(text string) string {
	return strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text)
}

package domain

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CleanPastedURL removes what comes with a paste: outer space, and invisible characters.
// It keeps those that are part of a word or an emoji in the URL, without which it would name another page.
func CleanPastedURL(text string) string {
	if isASCII(text) {
		return strings.TrimSpace(text)
	}
	characters := []rune(text)
	kept := make([]rune, 0, len(characters))
	for i, character := range characters {
		var before, after rune
		if len(kept) > 0 {
			before = kept[len(kept)-1]
		}
		if i+1 < len(characters) {
			after = characters[i+1]
		}
		if !isInvisible(character) || isPartOfText(before, character, after) {
			kept = append(kept, character)
		}
	}
	return strings.TrimSpace(string(kept))
}

// isPartOfText reports whether an invisible character means something between two others. Zero stands for an end.
func isPartOfText(before, invisible, after rune) bool {
	const keycap, firstTag, lastTag = '\u20e3', '\U000e0020', '\U000e007f'
	isWideText := func(r rune) bool { return r >= utf8.RuneSelf && !unicode.IsSpace(r) }
	isTag := invisible >= firstTag && invisible <= lastTag
	// These shape the character before them, as in Persian and Malayalam words, and in emoji and flags.
	if isTag || unicode.In(invisible, unicode.Join_Control, unicode.Variation_Selector) {
		return isWideText(before) || after == keycap
	}
	// Thai and Khmer put a zero-width space between words.
	return invisible == '\u200b' && isWideText(before) && isWideText(after) && !isInvisible(after)
}

var (
	schemePattern      = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	hostAndPortPattern = regexp.MustCompile(`^([^:/]+\.[^:/]+|localhost):[0-9]+([/?#]|$)`)
	// missingColonPattern matches a scheme whose colon was left out or mistyped: https//, htps;// or http/.
	missingColonPattern = regexp.MustCompile(`(?i)^([a-z]+[;. ]*//|https?[;. ]*/)`)
	// secondSchemePattern matches a scheme where the host should be, whole or with a slip, or stuck to the host's end.
	secondSchemePattern = regexp.MustCompile(`(?i)^(https?[:;]?([/?#]|$)|https?:[^0-9]|[a-z]+://|[^/?#]*https?://)`)
)

// lacksScheme reports whether a URL begins with its host, as people type one.
func lacksScheme(text string) bool {
	return !schemePattern.MatchString(text) || hostAndPortPattern.MatchString(text)
}

// CompleteURL puts https:// before a URL that begins with its host, and reports whether it did.
// It leaves a mistyped scheme as it is, to be refused: another in front would turn it into the host.
func CompleteURL(text string) (url string, added bool) {
	text = CleanPastedURL(text)
	if text == "" || !lacksScheme(text) || missingColonPattern.MatchString(text) {
		return text, false
	}
	return "https://" + strings.TrimPrefix(text, "//"), true
}

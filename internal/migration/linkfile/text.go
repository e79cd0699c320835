package linkfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// trim also removes what cannot be seen: zero-width spaces, the marks of joined files and DOS's end of file.
func trim(text string) string { return strings.TrimFunc(text, invisible) }

func invisible(r rune) bool {
	return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a'
}

// fold makes the spellings of a header equal.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// isNull recognises how databases and spreadsheets print a missing value.
func isNull(text string) bool {
	return text == "" || text == "NULL" || text == `\N` || text == "#N/A"
}

// isBlank is isNull for values that are not free text.
func isBlank(text string) bool {
	return isNull(text) || text == "-" || len(text) <= 4 && oneOf(strings.ToLower(text), "null none n/a na nan")
}

// oneOf reports whether a list, separated by spaces, has the word.
func oneOf(word, list string) bool {
	for other := range strings.SplitSeq(list, " ") {
		if word == other {
			return true
		}
	}
	return false
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// shown quotes a value for a message.
func shown(text string) string {
	const limit = 60
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return strconv.Quote(text)
}

// listed quotes the first few values for a message.
func listed(texts []string) string {
	const limit = 30
	var parts []string
	for _, text := range texts[:min(len(texts), limit)] {
		parts = append(parts, shown(text))
	}
	if len(texts) > limit {
		parts = append(parts, fmt.Sprintf("and %d more", len(texts)-limit))
	}
	return strings.Join(parts, ", ")
}

// formulaStarts are the characters with which a cell can begin a formula.
const formulaStarts = "=+-@\t\r\n"

// EscapeFormula keeps a cell from being run by a spreadsheet. Apostrophes are doubled so that unguard is exact.
func EscapeFormula(text string) string {
	if text != "" && strings.IndexByte(formulaStarts+"'", text[0]) >= 0 {
		return "'" + text
	}
	return text
}

// unguard removes an apostrophe that stands before one of the given characters.
func unguard(text, guarded string) string {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte(guarded, text[1]) >= 0 {
		return text[1:]
	}
	return text
}

package linkfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"linkledger/wire"
)

// trim also removes what cannot be seen: zero-width spaces, the byte-order marks of joined files and DOS's end of file.
func trim(text string) string { return strings.TrimFunc(text, isInvisible) }

func isInvisible(r rune) bool {
	return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a'
}

// asUTF8 reads a text as Windows-1252 unless it is UTF-8. That is a guess, so it is not for addresses.
func asUTF8(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // It replaces what it cannot read.
	}
	return text
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// fold keeps only letters and digits, in lower case. So "Long URL" and "long_url" both become "longurl".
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

// isBlank also recognises what people type for a missing value. It is not for free text, where "None" may be meant.
func isBlank(text string) bool {
	return isNull(text) || len(text) <= len("none") && oneOf(strings.ToLower(text), "- null none n/a na nan")
}

// oneOf reports whether a list, separated by spaces, has the word.
func oneOf(word, list string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false // This is the usual answer, and it copies nothing.
	}
	return !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

func isDigits(text string) bool {
	return text != "" && strings.TrimLeft(text, "0123456789") == ""
}

// number reads digits that have been checked. An empty text is 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// nonEmpty gives the texts that are not empty.
func nonEmpty(texts []string) (kept []string) {
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

// A message shows this many bytes of a value, and this many values of a list.
const maxQuoted, maxListed = 60, 30

// quote shortens and quotes a value for a message.
func quote(text string) string {
	text = asUTF8(text)
	if len(text) > maxQuoted {
		text = strings.ToValidUTF8(text[:maxQuoted], "") + "…"
	}
	return strconv.Quote(text)
}

// quoteList quotes the first few values for a message.
func quoteList(texts []string) string {
	parts := wire.Map(texts[:min(len(texts), maxListed)], quote)
	if len(texts) > maxListed {
		parts = append(parts, fmt.Sprintf("and %d more", len(texts)-maxListed))
	}
	return strings.Join(parts, ", ")
}

// unescapeFormula removes a first apostrophe, if it stands before one of the characters that the file's writer escapes.
func unescapeFormula(text, escaped string) string {
	if len(text) > 1 && text[0] == '\'' && strings.ContainsRune(escaped, rune(text[1])) {
		return text[1:]
	}
	return text
}

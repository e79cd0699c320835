package dashboard

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// foldForSearch gives a text without the differences that a search ignores: case, accents, invisible characters, and
// variant forms such as full-width letters. "Café Größe" becomes "cafe grosse".
//
// What is stored and what is asked for both go through it, so the databases only compare bytes, and agree.
// If its results change, raise layout.
func foldForSearch(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	text = removeAccents(decompose(text))
	// Fold swaps the two cases of Cherokee, so the text is lowered first to make them agree.
	text = cases.Fold().String(strings.ToLower(text))
	text = respeller.Replace(text)
	// Join the marks that are left to their letters again, so that か is not found in が, nor 하 in 한.
	return norm.NFC.String(text)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// maxExpansion is the most characters that folding makes of one. It bounds the cost of a search.
const maxExpansion = 4

// decompose splits letters from their marks, and writes variant forms plainly: ﬁ as fi, and Ａ as A.
func decompose(text string) string {
	var decomposed strings.Builder
	for _, character := range text {
		if character < utf8.RuneSelf {
			decomposed.WriteRune(character)
			continue
		}
		parts := norm.NFKD.String(string(character))
		// A few signs stand for whole phrases: ﷺ would become 18 characters.
		isPhrase := utf8.RuneCountInString(parts) > maxExpansion
		// Hangul letters that stand alone, as in ㅋㅋㅠㅠ, would later be joined into syllables that nobody wrote.
		if isPhrase || unicode.Is(unicode.Hangul, character) {
			parts = string(character)
		}
		decomposed.WriteString(parts)
	}
	return decomposed.String()
}

// removeAccents drops the accents and the invisible characters of a decomposed text.
func removeAccents(text string) string {
	var kept strings.Builder
	var previous rune
	for _, character := range text {
		// A breve makes other letters of the Cyrillic и and у: й and ў.
		makesLetter := character == breve && unicode.Is(unicode.Cyrillic, previous)
		isIgnored := character >= utf8.RuneSelf && (isAccent(character) || isFiller(character))
		if makesLetter || !isIgnored {
			kept.WriteRune(character)
			previous = character
		}
	}
	return kept.String()
}

const (
	breve              = '\u0306'
	negatingSlash      = '\u0338' // turns = into ≠
	tatweel            = '\u0640' // stretches an Arabic word
	kanaVoicedMark     = '\u3099' // turns か into が
	kanaSemiVoicedMark = '\u309a' // turns は into ぱ
)

// isAccent reports whether a word is the same without a mark. That holds for most marks that scripts share, which
// Unicode calls inherited, and for the vowel points that Arabic and Hebrew usually leave out. The marks of other
// scripts, such as the vowel signs of Devanagari and Thai, are part of the spelling.
func isAccent(character rune) bool {
	switch character {
	case negatingSlash, kanaVoicedMark, kanaSemiVoicedMark:
		return false
	}
	return unicode.IsMark(character) && unicode.In(character, unicode.Inherited, unicode.Arabic, unicode.Hebrew)
}

// isFiller reports whether a character only affects how text is laid out, as a soft hyphen does.
func isFiller(character rune) bool {
	return character == tatweel ||
		unicode.In(character, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// respeller does what Unicode's normal forms leave undone.
var respeller = strings.NewReplacer(
	// These Latin letters have no decomposition, but people type them plainly.
	"ı", "i", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ŧ", "t", "æ", "ae", "œ", "oe", "þ", "th",
	// The vowel "am" of Thai and Lao is decomposed but never joined again, and its second half is another vowel.
	"\u0e4d\u0e32", "\u0e33", "\u0ecd\u0eb2", "\u0eb3",
)

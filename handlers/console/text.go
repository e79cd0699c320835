package console

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func number[N int | int64](n N) string { return message.NewPrinter(language.English).Sprint(n) }

// count gives a number with its noun, which must have a regular plural.
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func join[T ~string](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return strings.Join(texts, ", ")
}

func capitalise(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// sentence turns the message of an error into a sentence.
func sentence(text string) string { return capitalise(strings.TrimSuffix(text, ".")) + "." }

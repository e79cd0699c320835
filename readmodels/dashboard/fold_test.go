package dashboard

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"linkledger/domain"
)

func TestEveryCharacterFoldsLikeItsOtherFormsAndWithinTheBound(t *testing.T) {
	for character := range unicode.MaxRune {
		if !unicode.IsGraphic(character) {
			continue
		}
		text := string(character)
		folded := foldForSearch(text)
		if utf8.RuneCountInString(folded) > maxExpansion {
			t.Errorf("%U folds to %q, which is too long", character, folded)
		}
		// SQLite's LIKE ignores the case of ASCII and PostgreSQL's does not, so a capital would make them differ.
		if strings.ContainsAny(folded, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
			t.Errorf("%U folds to %q, which has a capital", character, folded)
		}
		// The iota below a Greek vowel is dropped as an accent, though its capital is a letter.
		if character == '\u0345' {
			continue
		}
		for _, form := range []string{strings.ToUpper(text), strings.ToLower(text), norm.NFD.String(text), folded} {
			if got := foldForSearch(form); got != folded {
				t.Errorf("%U folds to %+q, but its form %+q to %+q", character, folded, form, got)
			}
		}
	}
}

func TestTheBoundOnIndexedTextCountsFoldedBytes(t *testing.T) {
	// Each sign has 3 bytes, and folds to 12.
	row, err := new(Tables).rowOf(domain.Link{Title: domain.Title(strings.Repeat("㍿", 100))})
	if err != nil || row.Lengthy != 1 {
		t.Errorf("a text of %d bytes has Lengthy %d, %v; want 1", len(row.Search), row.Lengthy, err)
	}
}

func TestFoldingAddsNoWordsToASearch(t *testing.T) {
	// A spacing accent folds to a space.
	if words := (Filter{Search: "a´b´c ´"}).words(); len(words) != 1 {
		t.Errorf("got the words %q, want one", words)
	}
}

func TestFoldingLowerCaseASCIIAllocatesNothing(t *testing.T) {
	if count := testing.AllocsPerRun(10, func() { foldForSearch("https://example.org/menu") }); count != 0 {
		t.Errorf("got %v allocations", count)
	}
}

package domain

import (
	"slices"
	"strings"
	"testing"
)

func TestTagsAreTrimmedAndKeptOnce(t *testing.T) {
	tags, err := ParseTags([]string{" food ", "Food", "food"})
	if err != nil || !slices.Equal(tags, []Tag{"food", "Food"}) {
		t.Errorf("got %q, %v", tags, err)
	}
	for _, texts := range [][]string{{" "}, {"a\nb"}, {strings.Repeat("a", 65)}, make([]string, 33)} {
		if _, err := ParseTags(texts); err == nil {
			t.Errorf("%q was accepted", texts)
		}
	}
}

func TestOnlyReasonsAndNotesMayHaveSeveralLines(t *testing.T) {
	if _, err := ParseReason("one\ntwo"); err != nil {
		t.Error(err)
	}
	if _, err := ParseTitle("one\ntwo"); err == nil {
		t.Error("a title of two lines was accepted")
	}
	if _, err := ParseNote("a\x00b"); err == nil {
		t.Error("a NUL was accepted")
	}
}

func TestParseTime(t *testing.T) {
	if got, err := ParseTime("at", "2030-03-03T21:00:00.0000009+09:00"); err != nil || got != noon {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{
		"", "tomorrow", "2030-03-03", "2030-03-03T12:00:00", "0001-01-01T00:00:00Z", "9999-12-31T23:00:00-10:00",
	} {
		if _, err := ParseTime("at", text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

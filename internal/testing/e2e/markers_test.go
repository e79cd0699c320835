package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// markers are texts that were put into private fields, so that they can be searched for.
type markers []string

// with gives those that hold any of some words.
func (m markers) with(words ...string) markers {
	return slices.DeleteFunc(slices.Clone(m), func(marker string) bool { return !holdsAny(marker, words) })
}

func (m markers) without(words ...string) markers {
	return slices.DeleteFunc(slices.Clone(m), func(marker string) bool { return holdsAny(marker, words) })
}

func holdsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// places has the whole text of some answers, tables or files, by name.
type places map[string]string

// add also keeps what the text has in base64. It ignores case, as a host's name and a search index do.
func (p places) add(name, text string) {
	decoded := withBase64Decoded(strings.Join(quotedBase64.FindAllString(text, -1), ""))
	p[name] += strings.ToLower(text + decoded)
}

func joined(all ...places) places {
	whole := places{}
	for _, part := range all {
		maps.Copy(whole, part)
	}
	return whole
}

// named gives those whose names hold any of some words.
func (p places) named(words ...string) places {
	found := maps.Clone(p)
	maps.DeleteFunc(found, func(name, _ string) bool { return !holdsAny(name, words) })
	return found
}

func (p places) except(words ...string) places {
	found := maps.Clone(p)
	maps.DeleteFunc(found, func(name, _ string) bool { return holdsAny(name, words) })
	return found
}

// expectAll expects each marker in at least one place whose name holds a word.
func (p places) expectAll(t testing.TB, word string, wanted markers) {
	t.Helper()
	if len(wanted) == 0 {
		t.Errorf("there is no marker to look for in %q", word)
	}
	texts := slices.Collect(maps.Values(p.named(word)))
	for _, marker := range wanted {
		holdsIt := func(text string) bool { return strings.Contains(text, strings.ToLower(marker)) }
		if !slices.ContainsFunc(texts, holdsIt) {
			t.Errorf("%s is in none of the %d places named %q", marker, len(texts), word)
		}
	}
}

// expectNone expects no marker in any place.
func (p places) expectNone(t testing.TB, unwanted markers) {
	t.Helper()
	if len(p) == 0 || len(unwanted) == 0 {
		t.Errorf("there are %d places to search for %d markers", len(p), len(unwanted))
	}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		text := p[name]
		isAbsent := func(marker string) bool { return !strings.Contains(text, strings.ToLower(marker)) }
		if found := slices.DeleteFunc(slices.Clone(unwanted), isAbsent); len(found) > 0 {
			at := strings.Index(text, strings.ToLower(found[0]))
			t.Errorf("%s holds %v, as in %q", name, found, text[max(0, at-100):min(len(text), at+100)])
		}
	}
}

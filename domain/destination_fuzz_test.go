package domain

import (
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// FuzzDestination holds the short cut for plain hosts to the full parser, and what is accepted to what may be sent.
func FuzzDestination(f *testing.F) {
	for _, seed := range []string{
		"https://example.org/a?b#c", "http://a-.-b.example", "https://bücher.example/größe x", "https://xn--a.example/",
		"https://a.0x7f/", "https://1.2.3.a/",
		"https://s.example/x", "https://a.localhost/", "http://127.1/", "https://example.org./",
		`https://a.example\@b.example/`, "https://ab--c.example/%zz", "https://[::1]:80/",
	} {
		f.Add(seed)
	}
	policy, err := NewDestinationPolicy("https://s.example", false)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := policy.Parse(text)
		if err != nil {
			return
		}
		scheme, authority, rest, _ := policy.split(CleanPastedURL(text))
		if want, err := policy.parseInFull(scheme, authority, escapeSpacesAndNonASCII(rest)); got != want {
			t.Fatalf("%q gave %q, but in full %q, %v", text, got, want, err)
		}
		if parsed, err := whatwg.Parse(string(got)); err != nil || hostOf(parsed) != got.Host() {
			t.Fatalf("%q has the host %q, but a browser sees %v, %v", got, got.Host(), parsed, err)
		}
		again, err := policy.Parse(string(got))
		if again != got || strings.ContainsFunc(string(got), func(r rune) bool { return r <= ' ' || r > '~' }) {
			t.Fatalf("%q gave %q, and that gave %q, %v", text, got, again, err)
		}
	})
}

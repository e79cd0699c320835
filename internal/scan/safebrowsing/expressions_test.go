package safebrowsing

import (
	"slices"
	"strings"
	"testing"

	"linkledger/domain"
)

func TestExpressions(t *testing.T) {
	for destination, want := range map[domain.Destination]string{
		"http://a.b.com/1/2.html?param=1": "a.b.com/1/2.html?param=1 a.b.com/1/2.html a.b.com/ a.b.com/1/ " +
			"b.com/1/2.html?param=1 b.com/1/2.html b.com/ b.com/1/",
		"http://a.b.c.d.e.f.com/":      "a.b.c.d.e.f.com/ c.d.e.f.com/ d.e.f.com/ e.f.com/ f.com/",
		"http://1.2.3.4/1/":            "1.2.3.4/1/ 1.2.3.4/",
		"http://example.co.uk/1":       "example.co.uk/1 example.co.uk/",
		"http://a.duckdns.org":         "a.duckdns.org/ duckdns.org/",
		"http://h/1/2/3/4/5":           "h/ h/1/ h/1/2/ h/1/2/3/ h/1/2/3/4/5",
		"http://H.example.:8080/#frag": "h.example/",
		"http://0x01020304/":           "1.2.3.4/",
		"http://[::ffff:1.2.3.4]/":     "1.2.3.4/",
		"http://[64:ff9b::1.2.3.4]/":   "1.2.3.4/",
		"http://[2001:0db8:0000::1]/":  "[2001:db8::1]/",
		"http://h/%25%32%35":           "h/ h/%25",
		"http://h/%2525252525252525":   "h/ h/%25",
		"http://h/%%%25%32%35asd%%":    "h/ h/%25%25%25asd%25%25",
		"http://h/a%20%c3%a9%23%7e":    "h/ h/a%20%C3%A9%23~",
		"http://h/a/%252e%252e/b//":    "h/ h/b/",
		"http://h/q?":                  "h/ h/q h/q?",
		"http://h//a?b//../c":          "h/ h/a h/a?b//../c",
	} {
		got := expressions(destination)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("%s: got %q, want %s", destination, got, want)
		}
	}
}

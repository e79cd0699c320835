package domain

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
)

func TestParseVisitPath(t *testing.T) {
	for want, paths := range map[string][]string{
		"menu": {
			"/menu", "/menu/", "/menu.", "/menu).", "/menu/,", "/menu”", "/menu。", "/menu>", "/menu\r\n",
			"/menu\u200b", "/menu.\ufeff", "/\u2068menu\u2069", "/me\u00adnu",
			"/menu&utm_source=mail", "/menu/&a=1&b=https://example.org/x", "/menu&amp;fbclid=1", "/menu?a=", "/menu&",
		},
		"menu-": {"/menu-"},
		"menu_": {"/menu_."},
		"Menu":  {"/Menu"},
		"menu+": {"/menu+", "/menu+).", "/menu+\u200b", "/menu+&utm_source=mail"},
		"": {
			"/", "/.", "/+", "/menu++", "/menu/more", "//menu", "/menu.html", "/(menu)", "/me nu",
			"/q&a", "/&a=1", "/\u200b", "/menu/more&a=1",
		},
	} {
		for _, path := range paths {
			code, preview, ok := ParseVisitPath(path)
			got := string(code)
			if preview && ok {
				got += "+"
			}
			if got != want || ok != (want != "") {
				t.Errorf("ParseVisitPath(%q) = %q, %v; want %q", path, got, ok, want)
			}
		}
	}
}

var leadingCode = regexp.MustCompile(`^([A-Za-z0-9_-]*)(\+?)`)

// A path names exactly the code that a reader sees at its start, or none: it never leads to another link.
func FuzzAPathNamesOnlyTheCodeThatItBeginsWith(f *testing.F) {
	for _, path := range []string{
		"/menu", "/menu+", "/menu+).", "/menu.+", "/menu”。", "/menu\u00a0", "/menu-_", "/menu/more", "/menu.html",
		"//menu", "/../menu", "", "/", "/+", "/menu\x00", "/menu\xff", "/mеnu", "/me\u200bnu", "/menu&a=b", "/q&a",
		"/" + strings.Repeat("a", 100), "/" + strings.Repeat("a", 101),
	} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		code, preview, ok := ParseVisitPath(path)
		seen := withoutInvisible(strings.TrimPrefix(path, "/"))
		found := leadingCode.FindStringSubmatch(seen)
		name, plus, rest := found[1], found[2], seen[len(found[0]):]
		if !ok {
			if name != "" && len(name) <= 100 && strings.Trim(rest, "/.,;:!?)") == "" {
				t.Fatalf("%q is refused", path)
			}
			return
		}
		if string(code) != name || name == "" || preview != (plus != "") {
			t.Fatalf("%q gives %q, preview %t", path, code, preview)
		}
		if strings.ContainsFunc(strayQuery.Split(rest, 2)[0], func(r rune) bool {
			return r == unicode.ReplacementChar || unicode.In(r, unicode.L, unicode.N, unicode.C) && !unicode.IsSpace(r)
		}) {
			t.Fatalf("%q gives %q, by dropping more than punctuation and parameters", path, code)
		}
		if again, previewAgain, _ := ParseVisitPath(path + ")."); again != code || previewAgain != preview {
			t.Fatalf("%q gives %q, but %q at the end of a sentence", path, code, again)
		}
	})
}

package redirect

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
)

var leadingCode = regexp.MustCompile(`^/?([A-Za-z0-9_-]*)(\+?)`)

// A path names exactly the code that it begins with, or none: it never leads to another link.
func FuzzAPathNamesOnlyTheCodeThatItBeginsWith(f *testing.F) {
	for _, path := range []string{
		"/menu", "/menu+", "/menu+).", "/menu.+", "/menu”。", "/menu\u00a0", "/menu-_", "/menu/more", "/menu.html", "//menu", "/../menu",
		"", "/", "/+", "/menu\x00", "/menu\xff", "/mеnu", "/" + strings.Repeat("a", 100), "/" + strings.Repeat("a", 101),
	} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		code, preview, ok := parsePath(path)
		found := leadingCode.FindStringSubmatch(path)
		name, plus, rest := found[1], found[2], path[len(found[0]):]
		if !ok {
			if name != "" && len(name) <= 100 && strings.Trim(rest, "/.,;:!?)") == "" {
				t.Fatalf("%q is refused", path)
			}
			return
		}
		if string(code) != name || name == "" || preview != (plus != "") {
			t.Fatalf("%q gives %q, preview %t", path, code, preview)
		}
		if strings.ContainsFunc(rest, func(r rune) bool {
			return r == unicode.ReplacementChar || unicode.In(r, unicode.L, unicode.N, unicode.C)
		}) {
			t.Fatalf("%q gives %q, by dropping more than punctuation", path, code)
		}
		if again, previewAgain, _ := parsePath(path + ")."); again != code || previewAgain != preview {
			t.Fatalf("%q gives %q, but %q at the end of a sentence", path, code, again)
		}
	})
}

package domain

import (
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
			"/", "/.", "/+", "/menu++", "//menu", "/me nu", "/q&a", "/&a=1", "/\u200b", "/a//b", "/a/../b", "/100%",
			"/.well-known/x", "/favicon.ico", "/menu\xff", "/" + strings.Repeat("a", 201),
		},
		"docs/setup": {"/docs/setup", "/docs/setup/", "/docs/setup.", "/docs/setup&a=1"},
		"guide.pdf+": {"/guide.pdf+", "/guide.pdf+."},
		"메뉴":         {"/메뉴", "/메뉴/", "/\u1106\u1166\u1102\u1172。"},
		"bolt~sale":  {"/bolt~sale"},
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

// A visit names exactly the path that a reader sees at its start, or none: it never leads to another link.
func FuzzAVisitNamesOnlyThePathThatItBeginsWith(f *testing.F) {
	for _, path := range []string{
		"/menu", "/menu+", "/menu+).", "/menu.+", "/menu”。", "/menu\u00a0", "/menu-_", "/menu/more", "/menu.html",
		"//menu", "/../menu", "", "/", "/+", "/menu\x00", "/menu\xff", "/mеnu", "/me\u200bnu", "/menu&a=b", "/q&a",
		"/" + strings.Repeat("a", 200), "/" + strings.Repeat("a", 201), "/cafe\u0301", "/a~2Fb",
	} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, visited string) {
		path, preview, ok := ParseVisitPath(visited)
		seen := string(normalPath(withoutInvisible(strings.TrimPrefix(visited, "/"))))
		if !ok {
			if Path(seen).fault() == "" && isASCII(visited) {
				t.Fatalf("%q is refused", visited)
			}
			return
		}
		rest, isStart := strings.CutPrefix(seen, string(path))
		if !isStart || preview != strings.HasPrefix(rest, "+") {
			t.Fatalf("%q gives %q, preview %t", visited, path, preview)
		}
		if strings.ContainsFunc(strayQuery.Split(rest, 2)[0], func(r rune) bool {
			return r == unicode.ReplacementChar || unicode.In(r, unicode.L, unicode.N, unicode.C) && !unicode.IsSpace(r)
		}) {
			t.Fatalf("%q gives %q, by dropping more than punctuation and parameters", visited, path)
		}
		if again, previewAgain, _ := ParseVisitPath(visited + ")."); again != path || previewAgain != preview {
			t.Fatalf("%q gives %q, but %q at the end of a sentence", visited, path, again)
		}
		for _, name := range []ShortDomainName{DefaultShortDomain, "bolt"} {
			code, valid := ParseCode(string(NewCode(name, path)))
			if !valid || code.ShortDomain() != name || code.Path() != path {
				t.Fatalf("%q on %s does not come back from its code %q", path, name, NewCode(name, path))
			}
		}
	})
}

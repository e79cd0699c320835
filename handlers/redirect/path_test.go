package redirect

import "testing"

func TestParsePath(t *testing.T) {
	for path, want := range map[string]string{
		"/menu": "menu", "/menu/": "menu", "/menu.": "menu", "/menu).": "menu", "/menu/,": "menu", "/menu”": "menu", "/menu。": "menu", "/menu>": "menu",
		"/menu-": "menu-", "/menu_.": "menu_", "/Menu": "Menu", "/menu+": "menu+", "/menu+).": "menu+",
		"/": "", "/.": "", "/+": "", "/menu++": "", "/menu/more": "", "//menu": "", "/menu.html": "", "/(menu)": "", "/me nu": "",
	} {
		code, preview, ok := parsePath(path)
		got := string(code)
		if preview && ok {
			got += "+"
		}
		if got != want || ok != (want != "") {
			t.Errorf("parsePath(%q) = %q, %v; want %q", path, got, ok, want)
		}
	}
}

package domain

import (
	"strings"
	"testing"
)

func TestEachLinkHasOneCode(t *testing.T) {
	type place struct {
		name ShortDomainName
		path Path
	}
	for code, want := range map[Code]place{
		"menu":                {"default", "menu"},
		"bolt~sale":           {"bolt", "sale"},
		"~docs~2Fsetup":       {"default", "docs/setup"},
		"bolt~guide~2Epdf":    {"bolt", "guide.pdf"},
		"~bolt~7Esale":        {"default", "bolt~sale"},
		"~~EB~A9~94~EB~89~B4": {"default", "메뉴"},
	} {
		parsed, valid := ParseCode(string(code))
		if got := (place{parsed.ShortDomain(), parsed.Path()}); !valid || got != want {
			t.Errorf("%s is read as %v, %t; want %v", code, got, valid, want)
		}
		if got := NewCode(want.name, want.path); got != code {
			t.Errorf("%v has the code %s, want %s", want, got, code)
		}
	}
	for _, text := range []string{
		"", "~", "~menu", "default~menu", "default~a~2Fb", "bolt~", "Bolt~sale", "a_b~sale", "~a~2fb", "~a~2", "~a~",
		"~~61", "bolt~~61", "~a~2F", "~a~20b", "~a~FF", "~cafe~CC~81", "a.b", "docs/setup", "~api~2Fv1",
		strings.Repeat("a", 33) + "~sale", strings.Repeat("a", 201),
	} {
		if code, valid := ParseCode(text); valid {
			t.Errorf("%q is taken for the code %s", text, code)
		}
	}
}

func TestWideAliases(t *testing.T) {
	wide := ShortDomain{Name: "bolt", WideAliases: true, basePath: "/go"}
	for want, aliases := range map[Cause][]string{
		"": {"docs/setup", "guide.pdf", "메뉴", "c+d", "go", "golf/x", "a@b", "☃", strings.Repeat("é", 100)},
		"alias-invalid": {
			"a b", "a\u00a0b", "a\u200bb", "a\u202eb", "a\tb", "a?b", "a&b", "a#b", "a%20b", `a\b`, "a//b", "a/./b",
			"a/../b", "/a", ".a", "+a", "a/", "a.", "a+", "a)", "a。", "a\xff", "a\ufffd", "api/x", "robots.txt",
			strings.Repeat("é", 101),
		},
		"alias-reserved": {"go/x", "GO/x", "Api/x", "adm1n/x", "Robots.txt"},
	} {
		for _, alias := range aliases {
			if path, err := wide.ParseAlias(alias); causeOf(err) != want || (err == nil && path != Path(alias)) {
				t.Errorf("ParseAlias(%q) = %q, %v; want cause %q", alias, path, err, want)
			}
		}
	}
	if path, err := wide.ParseAlias("cafe\u0301"); path != "café" || err != nil {
		t.Errorf("a decomposed alias gave %q, %v", path, err)
	}
	if _, err := wide.ParseAlias(string(Path(strings.Repeat("메", 66)).Variant(1234))); err != nil {
		t.Errorf("a variant of the longest wide alias: %v", err)
	}
}

func TestOnlyAnAdminImportsAPathThatCouldNotBeAnAlias(t *testing.T) {
	narrow := ShortDomain{Name: DefaultShortDomain}
	for path, want := range map[string][2]Cause{
		"menu":       {"", ""},
		"docs/setup": {"", "code-needs-admin"},
		"login":      {"", "code-needs-admin"},
		"api/x":      {"code-reserved", "code-reserved"},
		"a b":        {"code-invalid", "code-invalid"},
	} {
		_, adminErr := narrow.ParseImportedPath(admin, path)
		_, ownerErr := narrow.ParseImportedPath(owner, path)
		if got := [2]Cause{causeOf(adminErr), causeOf(ownerErr)}; got != want {
			t.Errorf("%q gave an admin and an owner %q, want %q", path, got, want)
		}
	}
}

package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
)

func TestADestinationFaresAlikeInTheAPITheConsoleAndAnImport(t *testing.T) {
	t.Parallel()
	const menu, wrapper = "https://example.org/menu", "https://example.org/out?to=http://example.net/a"
	d := embedded(t)
	v, _ := d.signIn("/console", adminKey)
	for i, c := range []struct{ given, stored, complaint string }{
		{given: "http://https://example.org/a", complaint: "scheme doubled"},
		{given: "https//example.org/a", complaint: "missing the colon"},
		{given: "\u200b" + menu, stored: menu},
		{given: menu + "\u200b", stored: menu},
		{given: "\u2068" + menu + "\u2069\u200e", stored: menu},
		{given: wrapper, stored: wrapper},
	} {
		byAPI, byForm, byFile := fmt.Sprint("json", i), fmt.Sprint("form", i), fmt.Sprint("file", i)
		form := url.Values{"form": {"create"}, "url": {c.given}, "alias": {byForm}}
		answers := map[string]string{
			byAPI:  d.admin.call("POST /links", object{"url": c.given, "alias": byAPI}).text,
			byForm: v.send(http.MethodPost, "/links", form.Encode()).text,
			byFile: d.admin.imports(d.write(byFile+".csv", "code,url\n"+byFile+","+c.given+"\n")).problems(),
		}
		for code, answer := range answers {
			if c.complaint == "" {
				d.visit("/"+code, http.StatusFound, c.stored)
			} else {
				contains(t, answer, c.complaint)
				d.visit("/"+code, http.StatusNotFound, "")
			}
		}
	}

	// With no header, it is by its look that a line is known to hold a destination.
	list := d.write("list.txt", "\u2068"+dinner+"\u2069\n\u200e"+lunch+"\n")
	d.admin.imports(list)
	if newest := d.admin.links(""); newest[0].URL != lunch && newest[0].URL != dinner {
		t.Errorf("the list made %+v", newest[0])
	}
	if check := d.admin.imports(list, "--verify"); check.Verified != 2 {
		t.Errorf("checking the import gave %+v", check)
	}
}

func TestAVisitDropsWhatStuckToTheLink(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	for _, path := range []string{"/menu%E2%80%8B", "/menu&utm_source=mail", "/menu%3Futm_source=mail"} {
		d.visit(path, http.StatusFound, lunch)
	}
	d.visit("/menu&more", http.StatusNotFound, "")
}

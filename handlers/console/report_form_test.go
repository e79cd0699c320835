package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestTheReportFormDoesNotTakeAnotherSitesLinkForOurs(t *testing.T) {
	t.Parallel()
	s := newSite(t, "/go")
	s.admin.create(object{"url": lunch, "alias": "menu"})
	v := visitor{site: s}
	report := func(status int, link, reason string) answer {
		t.Helper()
		return v.post(status, "/report", url.Values{"form": {"report"}, "link": {link}, "reason": {reason}}.Encode())
	}
	theirs := []string{
		"https://other.example/menu",
		"other.example/menu",
		"https://s.example.other.example/go/menu",
		"other.example/menu?from=https://s.example/",
	}
	for _, link := range theirs {
		refused := report(http.StatusUnprocessableEntity, link, "Theirs")
		contains(t, refused.text, "Short link is not at s.example/go.", "give only its code.")
		if kept := fieldOf(refused, "link"); kept != link {
			t.Errorf("the form kept %q of %s", kept, link)
		}
	}
	ours := []string{
		"menu",
		"/menu/",
		"<https://s.example/go/menu>",
		"S.Example/go/menu?from=https://other.example/",
		requestHost + "/menu",
	}
	for _, link := range ours {
		report(http.StatusSeeOther, link, "Ours")
	}
	filed := s.admin.current("/reports").text
	lacks(t, filed, "Theirs")
	if count := strings.Count(filed, `"Ours"`); count != len(ours) {
		t.Errorf("%d reports were filed, want %d", count, len(ours))
	}
}

package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestTheReportFormDoesNotTakeAnotherSitesLinkForOurs(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_BASE_URL=https://s.example/go")
	d.admin.create(object{"url": lunch, "alias": "menu"})
	v := visitor{d: d, root: d.api.url + "/console"}
	report := func(status int, link, reason string) answer {
		t.Helper()
		return v.post(status, "/report", url.Values{"form": {"report"}, "link": {link}, "reason": {reason}}.Encode())
	}
	for _, link := range []string{"https://other.example/menu", "other.example/menu", "https://s.example.other.example/go/menu", "other.example/menu?from=https://s.example/"} {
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
		d.api.url + "/menu",
	}
	for _, link := range ours {
		report(http.StatusSeeOther, link, "Ours")
	}
	filed := d.admin.current("/reports").text
	lacks(t, filed, "Theirs")
	if count := strings.Count(filed, `"Ours"`); count != len(ours) {
		t.Errorf("%d reports were filed, want %d", count, len(ours))
	}
}

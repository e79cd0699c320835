package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

// TestEveryPageFitsAPhoneAndADesk also saves a picture of each, if LINKLEDGER_TEST_SCREENSHOTS names a folder.
func TestEveryPageFitsAPhoneAndADesk(t *testing.T) {
	t.Parallel()
	url, keys := startDemo(t)
	u, folder := newUser(t, url), os.Getenv("LINKLEDGER_TEST_SCREENSHOTS")
	look := func(name string, status int) {
		t.Helper()
		u.ExpectStatus(status)
		for _, look := range []struct {
			name  string
			width int
			dark  bool
		}{{"narrow", 360, false}, {"dark", 1280, true}, {"wide", 1280, false}} {
			u.Resize(look.width, 800)
			var overflow int
			u.Eval(`document.documentElement.scrollWidth - document.documentElement.clientWidth`, &overflow)
			if overflow > 0 {
				t.Errorf("%s is %d pixels too wide for %d", name, overflow, look.width)
			}
			u.Dark(look.dark)
			if folder != "" {
				u.Screenshot(filepath.Join(folder, name+"-"+look.name+".png"))
			}
		}
	}
	for name, status := range map[string]int{
		"launch+": http.StatusOK, "nothing": http.StatusNotFound, "early-bird": http.StatusGone,
		"installer": statusBlocked,
	} {
		u.Open(url + "/" + name)
		look("public-"+name, status)
	}
	for _, visit := range []struct{ role, name, path, press string }{
		{"", "sign-in", "/sign-in", ""},
		{"", "report-form", "/report?link=launch", ""},
		{"owner", "links", "/links", ""},
		{"", "link", "/links/launch", ""},
		{"", "link-blocked", "/links/giveaway", ""},
		{"", "link-deleted", "/links/old-brochure", ""},
		{"", "link-held", "/links/survey", ""},
		{"", "link-erased", "/links/referral", ""},
		{"", "tags", "/tags", ""},
		{"", "no-match", "/links?q=nothing+like+it", ""},
		{"", "notices", "/notices", ""},
		{"", "import", "/import", ""},
		{"", "teams", "/teams", ""},
		{"", "team", "/teams", "Sample team"},
		{"", "webhooks", "/webhooks", ""},
		{"", "keys", "/teams", "Your keys"},
		{"", "settings", "/settings", ""},
		{"analyst", "stats", "/stats", ""},
		{"reviewer", "reports", "/reports", ""},
		{"", "report-case", "/reports/parcel-fee", ""},
		{"", "finding-case", "/reports/free-player", ""},
		{"", "appeals", "/appeals", ""},
		{"", "appeal-case", "/appeals", "installer"},
		{"", "link-reviewed", "/links/installer", ""},
		{"", "dry-run", "/sweeps?kind=domain&target=example.com", ""},
		{"", "sweep", "/sweeps", "prize-draw.example"},
		{"", "link-held-reviewed", "/links/survey", ""},
		{"", "holds", "/holds", ""},
		{"", "transparency", "/transparency", ""},
		{"auditor", "audit", "/audit?link=launch", ""},
		{"", "past", "/links/launch/past", ""},
		{"admin", "accounts", "/accounts", ""},
		{"", "account", "/accounts", "Sample owner"},
		{"", "erasure", "/links/launch/erasure", ""},
		{"", "erasure-whole", "/links/parcel-fee/erasure", "Everything"},
		{"", "erasure-refused", "/links/survey/erasure", ""},
		{"", "report-erasure", "/reports/discounts", "Erase this report"},
		{"", "rules", "/rules", ""},
		{"", "status", "/status", ""},
	} {
		if visit.role != "" {
			u.signIn(keys[visit.role])
		}
		u.open(visit.path)
		if visit.press != "" {
			u.Press(visit.press)
		}
		u.Shows("Sample data.")
		look(visit.name, http.StatusOK)
	}
	u.open("/links")
	u.Fill("Destination", "ftp://example.org/")
	u.Press("Shorten")
	look("refused", http.StatusUnprocessableEntity)
	u.open("/report?link=launch")
	u.Fill("Reason", "It asks for my PIN")
	u.Press("Send report")
	look("receipt", http.StatusOK)
	u.open("/nothing")
	look("error", http.StatusNotFound)
	u.Press("API reference")
	u.Shows("/api/v1/links/{code}/appeals")
}

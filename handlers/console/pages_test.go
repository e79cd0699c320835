package console_test

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/queries"
)

// A scene is a site with something for every part of every page to show.
type scene struct {
	*site
	owner client
	sweep string
}

func newScene(t *testing.T) scene {
	t.Helper()
	s := newSite(t, "",
		gauge("fine", queries.Reading{Note: "Loaded today"}, nil),
		gauge("slow", queries.Reading{Waiting: 1000, AtLeast: true, Lag: time.Minute}, nil),
		gauge("stuck", queries.Reading{Halted: "an event cannot be read"}, nil),
		gauge("down", queries.Reading{}, errors.New("no route to db.internal")),
	)
	owner := s.account("Shop", "owner")
	owner.create(object{
		"url": lunch, "alias": "menu", "title": "Our menu", "tags": []string{"food"},
		"expiresAt": "2099-01-01T00:00:00Z",
	})
	for _, alias := range []string{"blocked", "deleted", "purged", "flagged"} {
		owner.create(object{"url": dinner, "alias": alias})
	}
	owner.ok("DELETE /links/deleted", nil)
	owner.ok("POST /links/purged/purge", nil)
	s.admin.ok("POST /links/blocked/block", object{"reason": "Spam", "note": "A private note"})
	s.admin.ok("POST /links/blocked/block", object{"reason": "Court order", "ground": "law"})
	owner.make("/links/blocked/appeals", object{"statement": "It is my shop"})
	s.report("menu", "It asks for a password", "reporter@example.org")
	finding := domain.Finding{Evidence: "feed:1", Reason: "A feed lists it", Source: domain.SourceScanner, Blocks: true}
	if err := s.core.Commands.Flag(t.Context(), "flagged", dinner, finding); err != nil {
		t.Fatal(err)
	}
	s.admin.make("/rules", object{"domain": "bad.example", "reason": "Malware"})
	s.click("menu", domain.AccountID(owner.id))
	sweep := s.admin.make("/sweeps", object{"domain": "other.example", "reason": "A spam run"})
	return scene{site: s, owner: owner, sweep: sweep}
}

func (s scene) signInAs(role string) visitor {
	s.t.Helper()
	switch role {
	case "owner":
		return s.signIn(s.owner.key)
	case "admin":
		return s.signIn(s.admin.key)
	}
	return s.signIn(s.account(role, role).key)
}

// A template that names a field which is not there fails only when that part of it is rendered.
func TestEveryPageRendersForEachRoleThatMaySeeIt(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	const (
		everyone  = "owner reviewer auditor analyst"
		readers   = "owner reviewer auditor"
		reviewers = "reviewer auditor"
		counters  = "owner auditor analyst"
	)
	pages := []struct{ path, roles, shows string }{
		{"/settings", everyone, "Time zone"},
		{"/report?link=menu", everyone, `value="menu"`},
		{"/links", readers, "Our menu"},
		{"/links?q=nothing+like+it", readers, "No link matches"},
		{"/links/menu", readers, "Created"},
		{"/links/blocked", readers, "It is my shop"},
		{"/links/deleted", readers, "Deleted"},
		{"/links/purged", readers, "Purged"},
		{"/links/flagged", readers, "A feed lists it"},
		{"/links/blocked/past", readers, "451 Unavailable For Legal Reasons"},
		{"/links/menu/past?at=2001-01-01T00:00", readers, "It did not exist here yet"},
		{"/links/menu/qr.svg", readers, "</svg>"},
		{"/links/menu/qr.png", readers, "PNG"},
		{"/links/menu/evidence", readers, "LinkCreated"},
		{"/stats", counters, "Top links"},
		{"/stats?link=menu&period=all", counters, "Germany"},
		{"/import", "owner", "Import links"},
		{"/reports", reviewers, "It asks for a password"},
		{"/reports?status=dismissed", reviewers, "No dismissed reports"},
		{"/reports/menu", reviewers, "It asks for a password"},
		{"/reports/flagged", reviewers, "It blocked the link automatically"},
		{"/reports/blocked", reviewers, "A private note"},
		{"/appeals", reviewers, "It is my shop"},
		{"/appeals?domain=other.example", reviewers, "No open appeals match"},
		{"/appeals/blocked.1", reviewers, "It is my shop"},
		{"/sweeps", reviewers, "A spam run"},
		{"/sweeps?target=example.org", reviewers, "it would block"},
		{"/sweeps/" + s.sweep, reviewers, "A spam run"},
		{"/rules", reviewers, "bad.example"},
		{"/holds", reviewers, "No holds"},
		{"/links/menu/erasure", "", "What will remain"},
		{"/audit?link=blocked", "auditor", "Court order"},
		{"/accounts", "auditor", "Shop"},
		{"/accounts/" + s.owner.id, "owner auditor", "Keys"},
		{"/accounts/admin", "auditor", "first start"},
		{"/status", "auditor", "Loaded today"},
	}
	for _, role := range strings.Fields(everyone + " admin") {
		v := s.signInAs(role)
		for _, page := range pages {
			got := v.send(http.MethodGet, page.path, "")
			switch allowed := role == "admin" || strings.Contains(page.roles, role); {
			case allowed && (got.StatusCode != http.StatusOK || !strings.Contains(got.text, page.shows)):
				t.Errorf("%s got %d from %s, want 200 and %q", role, got.StatusCode, page.path, page.shows)
			case !allowed && (!isRefusal(got) || !strings.Contains(got.text, "Go to the start")):
				t.Errorf("%s got %d from %s, want a page that refuses", role, got.StatusCode, page.path)
			}
		}
	}
	contains(t, visitor{site: s.site}.get(http.StatusOK, "/sign-in").text, "API key")
}

var formNames = regexp.MustCompile(`name="form" value="([^"]*)"`)

func TestAPageOffersOnlyTheFormsThatItsReaderCanUse(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	account := "/accounts/" + s.owner.id
	sweep := "/sweeps/" + s.sweep
	const dryRun = "/sweeps?target=example.org"
	for role, pages := range map[string]map[string]string{
		"owner": {
			"/links":         "create bulk",
			"/links/menu":    "edit lifecycle",
			"/links/deleted": "lifecycle purge",
			"/links/purged":  "",
			"/links/flagged": "appeal lifecycle",
			"/links/blocked": "lifecycle",
			account:          "revoke key",
		},
		"reviewer": {
			"/links":             "",
			"/links/menu":        "block hold",
			"/links/purged":      "hold",
			"/links/blocked":     "unblock block hold",
			"/holds":             "hold",
			"/reports":           "decide",
			"/reports/menu":      "hold decide",
			"/reports/deleted":   "hold",
			"/appeals/blocked.1": "hold decide",
			"/rules":             "rule remove",
			dryRun:               "sweep",
			sweep:                "undo",
		},
		"auditor": {
			"/links/blocked": "", "/reports": "", "/reports/menu": "", "/appeals": "", "/appeals/blocked.1": "",
			"/rules": "", "/holds": "", "/accounts": "", dryRun: "", sweep: "", account: "",
		},
		"admin": {
			"/links/flagged":  "appeal lifecycle purge transfer unblock block hold",
			"/accounts":       "account",
			account:           "revoke key hold account access suspension hand-over",
			"/accounts/admin": "revoke key hold account hand-over",
		},
	} {
		v := s.signInAs(role)
		for path, want := range pages {
			var offered []string
			for _, found := range formNames.FindAllStringSubmatch(v.get(http.StatusOK, path).text, -1) {
				offered = append(offered, found[1])
			}
			if !slices.Equal(offered, strings.Fields(want)) {
				t.Errorf("%s offers %s the forms %v, want %q", path, role, offered, want)
			}
		}
	}
	contains(t, s.signInAs("reviewer").get(http.StatusOK, "/reports/flagged").text, ">Restore link<")
}

func TestTheStatusPageGivesEachStateButNoStoresError(t *testing.T) {
	t.Parallel()
	page := newScene(t).signInAs("admin").get(http.StatusOK, "/status").text
	contains(t, page, ">current<", ">behind<", "1,000 events or more", ">halted<", "An event cannot be read.")
	contains(t, page, ">unavailable<", "Its store did not answer.")
	lacks(t, page, "db.internal")
}

func TestAQueueDoesNotRepeatAStatusThatItRefuses(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	v := s.signIn(s.admin.key)
	for _, queue := range []string{"/reports", "/appeals"} {
		page := v.get(http.StatusUnprocessableEntity, queue+"?status=planted").text
		contains(t, page, "Status must be open")
		lacks(t, page, "planted")
	}
}

package console_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestTheConsoleKeepsToTheRoles(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	owner := s.account("Owner", "owner")
	owner.create(object{"url": lunch, "alias": "menu"})
	s.admin.ok("POST /links/menu/block", object{"reason": "Spam", "note": "a private note"})
	owner.make("/links/menu/appeals", object{"statement": "It is not"})
	report := s.report("menu", "a reporter's words", "")
	sweep := s.admin.make("/sweeps", object{"domain": "other.example", "reason": "Spam"})
	readers, reviewers := "owner reviewer auditor", "reviewer auditor"
	pages := map[string]string{
		"/links":                     readers + " stranger",
		"/links/menu":                readers,
		"/links/menu/qr.svg":         readers,
		"/links/menu/past":           readers,
		"/links/menu/evidence":       readers,
		"/notices":                   "owner stranger",
		"/stats":                     "owner stranger auditor analyst",
		"/reports":                   reviewers,
		"/reports/menu":              reviewers,
		"/appeals":                   reviewers,
		"/appeals/menu.1":            reviewers,
		"/sweeps?target=example.org": reviewers,
		"/sweeps/" + sweep:           reviewers,
		"/rules":                     reviewers,
		"/transparency":              reviewers + " analyst",
		"/transparency.csv":          reviewers + " analyst",
		"/audit":                     "auditor",
		"/accounts":                  "auditor",
		"/accounts/admin":            "auditor",
		"/status":                    "auditor",
	}
	// Each of these is for a reviewer, an admin, or the link's owner.
	forbidden := map[string]string{
		"/links/menu":                "action=delete",
		"/links/menu?":               "action=unblock&reason=x",
		"/reports/menu":              "action=dismissed&reports=" + report,
		"/reports":                   "action=dismissed&case=menu:" + report,
		"/appeals/menu.1":            "action=upheld",
		"/appeals":                   "action=upheld&case=menu:menu.1",
		"/sweeps?target=example.org": "reason=x",
		"/sweeps/" + sweep:           "reason=x",
		"/rules":                     "match=example.org&reason=x",
		"/accounts":                  "name=x&roles=admin",
		"/accounts/admin":            "action=add-key",
	}
	roles := map[string]string{
		"owner": "", "stranger": "owner", "reviewer": "reviewer", "auditor": "auditor", "analyst": "analyst",
	}
	for name, role := range roles {
		account := owner
		if role != "" {
			account = s.account(name, role)
		}
		v := s.signIn(account.key)
		for path, who := range pages {
			got := v.send(http.MethodGet, path, "")
			allowed := strings.Contains(who, name)
			if (allowed && got.StatusCode != http.StatusOK) || (!allowed && !isRefusal(got)) {
				t.Errorf("%s got %d from %s", name, got.StatusCode, path)
			}
			if !strings.Contains(reviewers, name) {
				lacks(t, got.text, "a private note", "reporter")
			}
		}
		if name == "owner" || name == "reviewer" {
			continue
		}
		for path, form := range forbidden {
			if got := v.send(http.MethodPost, path, "form=any&"+form); !isRefusal(got) {
				t.Errorf("%s got %d from posting %s to %s", name, got.StatusCode, form, path)
			}
		}
	}
	if events := owner.history("menu"); events != "LinkCreated LinkBlocked AppealFiled" {
		t.Errorf("the link's history is %s", events)
	}
}

func isRefusal(got answer) bool {
	return got.StatusCode == http.StatusForbidden || got.StatusCode == http.StatusNotFound
}

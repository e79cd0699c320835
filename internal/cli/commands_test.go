package cli_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/wire"
)

func TestTheLifeOfALink(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	admin := s.admin

	short := admin.run("shorten", lunch, "--alias=menu", "--tag=food,print", "--title=Lunch", "--expires=30d")
	if short != core.BaseURL+"/menu\n" {
		t.Errorf("shorten printed %q", short)
	}
	created := decode[wire.Link](t, admin.run("links", "show", core.BaseURL+"/menu", "--json"))
	if len(created.Tags) != 2 || time.Until(*created.ExpiresAt).Round(time.Hour) != 30*24*time.Hour {
		t.Errorf("the link is %+v", created)
	}
	taken := admin.try("shorten", dinner, "--alias=menu", "--json")
	if taken.status != 1 || len(decode[wire.Problem](t, taken.out).Suggestions) != 3 {
		t.Errorf("a taken alias: %+v", taken)
	}
	edited := decode[wire.Link](t,
		admin.run("links", "edit", "menu", "--url", dinner, "--tag=", "--expires=never", "--json"))
	if len(edited.Tags) != 0 || edited.Title != "Lunch" || edited.ExpiresAt != nil {
		t.Errorf("the edit gave %+v", edited)
	}

	account := s.NewAccount("Rae", domain.RoleReviewer)
	reviewer := admin.withKey(string(account.APIKey))
	contains(t, reviewer.run("links", "block", "menu", "--reason=two\nlines"), "blocked", "two lines")
	s.expectVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	reviewer.run("links", "unblock", "menu", "--reason=a mistake")
	contains(t, admin.run("history", "menu"),
		"LinkRetargeted", dinner, "Rae ("+string(account.Account)+")", "a mistake", "expiry never")
	contains(t, admin.run("history", "menu", "--at", created.CreatedAt.Format(time.RFC3339Nano)), lunch)
	history := decode[wire.List[wire.Entry]](t, admin.run("history", "menu", "--json"))
	if len(history.Items) != 6 {
		t.Errorf("the history is %+v", history.Items)
	}

	contains(t, admin.run("links", "disable", "menu"), "disabled")
	contains(t, admin.run("links", "enable", "menu"), "active")
	contains(t, admin.run("links", "delete", "menu"), "deleted")
	contains(t, admin.run("links", "restore", "menu"), "active")
	contains(t, admin.try("links", "purge", "menu").log, "--yes")
	contains(t, admin.run("links", "purge", "menu", "--yes"), "purged")

	first := admin.run("shorten", lunch, "--idempotency-key=k")
	if again := admin.run("shorten", lunch, "--idempotency-key=k"); again != first {
		t.Errorf("one key gave %s and %s", first, again)
	}
	contains(t, admin.run("links"), "LINK", "short.example/menu", lunch)
	active := decode[wire.LinkList](t, admin.run("links", "list", "--status=active", "--json"))
	if len(active.Items) != 1 {
		t.Errorf("the active links are %+v", active)
	}
}

func TestTheZeroTimeDoesNotPassForNever(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	admin.run("shorten", lunch, "--alias=menu", "--expires=30d")
	for _, command := range [][]string{{"shorten", dinner}, {"links", "edit", "menu"}} {
		got := admin.try(append(command, "--expires=0001-01-01T00:00:00Z")...)
		if got.status != 1 || !strings.Contains(got.log, "--expires") {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestAccountsAndTheirKeys(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	created := decode[wire.Account](t, admin.run("accounts", "create", "Rae", "--role=reviewer", "--json"))
	id := string(created.ID)
	contains(t, admin.withKey(string(created.Key)).run("accounts", "show"), id)
	contains(t, admin.run("accounts"), "Rae", "reviewer")

	key := strings.TrimSpace(admin.run("accounts", "add-key", id, "--label=laptop"))
	contains(t, admin.run("accounts", "edit", id, "--role=auditor"), "auditor")
	contains(t, admin.withKey(key).run("accounts", "show"), "auditor", "laptop")
	admin.run("accounts", "revoke-key", id, strings.Split(key, "_")[2])
	contains(t, admin.withKey(key).try("links").log, "revoked")
}

func TestAReportIsBlockedAndAppealed(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	admin := s.admin
	account := s.NewAccount("Shop", domain.RoleOwner)
	shop := admin.withKey(string(account.APIKey))
	shop.run("shorten", lunch, "--alias=menu")

	visitor := admin.withKey("")
	filed := strings.TrimSpace(visitor.run("reports", "file", core.BaseURL+"/menu", "--reason=spam", "--contact=me"))
	contains(t, admin.run("reports"), filed, lunch, "spam")
	contains(t, admin.run("reports", "block", filed, "--reason=Spam", "--all"), "blocked")
	admin.run("reports", "erase-contact", filed)
	contains(t, admin.run("accounts", "suspend", string(account.Account), "--reason=spammer"), "Suspended", "spammer")
	contains(t, shop.run("appeals", "file", "menu", "--statement=It is not"), "menu.1", "open")
	contains(t, admin.run("appeals"), "menu.1", "It is not")
	contains(t, admin.run("appeals", "show", "menu.1"), "LinkBlocked", filed)
	contains(t, admin.run("appeals", "uphold", "menu.1"), "upheld", "active")
	lacks(t, admin.run("accounts", "reinstate", string(account.Account)), "Suspended")
	s.expectVisit("/menu", http.StatusFound, lunch)
}

func TestRulesAndWebhooksAreAddedListedAndRemoved(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	for _, kind := range []struct{ group, argument, flag string }{
		{"rules", "https://bad.example/x", "--reason=Bad"},
		{"webhooks", admin.server + "/hook", "--topic=appeal"},
	} {
		added := decode[struct{ ID string }](t, admin.run(kind.group, "add", kind.argument, kind.flag, "--json"))
		contains(t, admin.run(kind.group), added.ID, kind.argument)
		admin.run(kind.group, "remove", added.ID)
		if left := admin.run(kind.group); left != "" {
			t.Errorf("%s: one is left: %s", kind.group, left)
		}
	}
}

func TestEveryValueOfAListReachesTheServer(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	admin.run("shorten", lunch, "--alias=menu")
	contains(t, admin.run("links", "edit", "menu", "--tag=food", "--tag=print"), "food", "print")
	contains(t, admin.run("links", "edit", "menu", "--title=Menu"), "food", "print")
}

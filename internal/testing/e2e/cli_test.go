package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestTheCommandLine(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	cli := d.with("LINKLEDGER_SERVER=" + d.api.url)
	contains(t, cli.run("--version"), "linkledger ")

	if short := cli.run(
		"shorten", lunch, "--alias=menu", "--tag=food,print", "--title=Lunch", "--expires=30d",
	); short != baseURL+"/menu\n" {
		t.Errorf("shorten printed %q", short)
	}
	created := decode[link](t, cli.run("links", "show", baseURL+"/menu", "--json"))
	if len(created.Tags) != 2 || time.Until(created.ExpiresAt).Round(time.Hour) != 30*24*time.Hour {
		t.Errorf("the link is %+v", created)
	}
	if taken := cli.try(
		"shorten", dinner, "--alias=menu", "--json",
	); taken.status != 1 ||
		len(decode[problem](t, taken.out).Suggestions) != 3 {
		t.Errorf("a taken alias: %+v", taken)
	}
	if edited := decode[link](
		t, cli.run("links", "edit", "menu", "--url", dinner, "--tag=", "--expires=never", "--json"),
	); len(edited.Tags) != 0 ||
		edited.Title != "Lunch" ||
		!edited.ExpiresAt.IsZero() {
		t.Errorf("the edit gave %+v", edited)
	}

	desk := decode[struct{ ID, Key string }](t, cli.run("accounts", "create", "Desk", "--role=reviewer", "--json"))
	contains(t, cli.run("links", "block", "menu", "--reason=two\nlines", "--key", desk.Key), "blocked", "two lines")
	d.visit("/menu", http.StatusUnavailableForLegalReasons, "")
	cli.run("links", "unblock", "menu", "--reason=a mistake", "--key", desk.Key)
	contains(t, cli.run("history", "menu"), "LinkRetargeted", dinner, "Desk ("+desk.ID+")", "a mistake", "expiry never")
	contains(t, cli.run("history", "menu", "--at", created.CreatedAt.Format(time.RFC3339Nano)), lunch)
	if history := decode[page[event]](t, cli.run("history", "menu", "--json")); len(history.Items) != 6 {
		t.Errorf("the history is %s", typesOf(history.Items))
	}

	for _, step := range [][2]string{{"disable", "disabled"}, {"enable", "active"}, {"delete", "deleted"}, {"restore", "active"}} {
		contains(t, cli.run("links", step[0], "menu"), step[1])
	}
	contains(t, cli.try("links", "purge", "menu").log, "--yes")
	contains(t, cli.run("links", "purge", "menu", "--yes"), "purged")

	if first, again := cli.run(
		"shorten", lunch, "--idempotency-key=k",
	), cli.run(
		"shorten", lunch, "--idempotency-key=k",
	); first != again {
		t.Errorf("one key gave %s and %s", first, again)
	}
	d.admin.current("/accounts")
	contains(t, cli.run("links"), "CODE", "menu", lunch)
	if found := decode[page[link]](t, cli.run("links", "list", "--status=active", "--json")); len(found.Items) != 1 {
		t.Errorf("the active links are %+v", found)
	}
	contains(t, cli.run("accounts"), "Desk", "reviewer")
	key := strings.TrimSpace(cli.run("accounts", "add-key", desk.ID, "--label=laptop"))
	contains(
		t,
		cli.run("accounts", "edit", desk.ID, "--role=auditor")+cli.run("accounts", "show", "--key", key),
		"auditor",
		"laptop",
	)
	cli.run("accounts", "revoke-key", desk.ID, strings.Split(key, "_")[2])
	contains(t, cli.try("links", "--key", key).log, "revoked")

	if got := cli.try("shorten"); got.status != 2 {
		t.Errorf("a missing argument: %+v", got)
	}
}

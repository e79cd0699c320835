package e2e

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
)

const (
	ourSale   = baseURL + "/go/sale"
	theirSale = "https://other.example/go/sale"
	notOurs   = "is not at s.example/go."
)

func TestEveryCommandTakesOurShortURLAndRefusesAnotherSites(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_BASE_URL="+baseURL+"/go")
	d.admin.create(object{"url": lunch, "alias": "sale"})
	cli := d.with("LINKLEDGER_SERVER=" + d.api.url)
	// Each command takes the link last.
	for _, command := range [][]string{
		{"links", "show"},
		{"links", "edit", "--url=" + dinner},
		{"links", "disable"},
		{"links", "enable"},
		{"links", "delete"},
		{"links", "restore"},
		{"reports", "file", "--reason=spam"},
		{"links", "block", "--reason=spam"},
		{"appeals", "file", "--statement=no"},
		{"links", "unblock", "--reason=no spam"},
		{"history"},
		{"history", "--at=2999-01-01T00:00:00Z"},
		{"stats"},
		{"audit", "evidence"},
		{"audit", "events", "--link"},
		{"links", "purge", "--yes"},
	} {
		before := len(d.admin.history("sale"))
		for _, theirs := range []string{theirSale, baseURL + "/sale"} {
			refused := cli.try(slices.Concat(command, []string{theirs})...)
			contains(t, refused.log, notOurs)
			if refused.status != 1 || len(d.admin.history("sale")) != before {
				t.Fatalf("%v took %s for ours: %+v", command, theirs, refused)
			}
		}
		cli.run(slices.Concat(command, []string{ourSale + "?utm_source=a/b"})...)
	}
	d.visit("/go/sale", http.StatusGone, "")
}

func TestTheAPIAndTheConsoleTakeOurShortURLAndRefuseAnotherSites(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_BASE_URL="+baseURL+"/go")
	d.admin.create(object{"url": lunch, "alias": "sale"})
	ours, theirs := url.QueryEscape(ourSale), url.QueryEscape(theirSale)

	report := object{"link": theirSale, "reason": "spam"}
	contains(t, client{d: d}.expect(http.StatusUnprocessableEntity, "POST /reports", report).text, "link-not-ours")
	for _, route := range []string{"GET /resolve?link=", "GET /audit/events?link="} {
		contains(t, d.admin.expect(http.StatusUnprocessableEntity, route+theirs, nil).text, notOurs)
		contains(t, d.admin.expect(http.StatusOK, route+ours, nil).text, `sale"`)
	}

	v, _ := d.signIn("/go/console", adminKey)
	for path, status := range map[string]int{
		"/stats?link=":        http.StatusOK,
		"/audit?link=":        http.StatusOK,
		"/audit/replay?code=": http.StatusSeeOther,
	} {
		contains(t, v.get(http.StatusUnprocessableEntity, path+theirs).text, notOurs)
		v.get(status, path+ours)
	}
}

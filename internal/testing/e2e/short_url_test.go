package e2e

import (
	"net/http"
	"net/url"
	"testing"
)

const (
	ourSale   = baseURL + "/go/sale"
	theirSale = "https://other.example/go/sale"
	notOurs   = "is not at s.example/go."
)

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

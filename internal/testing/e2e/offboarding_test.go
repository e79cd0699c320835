package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// A second process has the person's account in its cache, and suffers a fault while their access is ended elsewhere.
func TestEndedAccessHoldsInASecondProcessWithinTheBudgetUnderFaults(t *testing.T) {
	const budget = time.Second
	onEachStack(t, func(t *testing.T, d *deployment) {
		link := services.StartProxy(t, d.store.url)
		second := d.serve("--roles=api", "--event-store="+link.URL)
		team := d.admin.make("/teams", object{"name": "Sales"})
		d.admin.create(object{"url": lunch, "alias": "menu", "owner": team})
		for _, strike := range []fault{
			{"none", func() func() { return func() {} }},
			{"cut", link.Cut},
			{"drop-replies", link.DropReplies},
			delaying("store", link),
			pausing("api", second.signal),
		} {
			removed, deactivated := d.account("Removed", "owner"), d.account("Deactivated", "owner")
			// The second route needs no store, so only the check of the key stands in its way.
			probes := map[string]string{removed.key: "/links/menu", deactivated.key: "/resolve?link=menu"}
			works := func(key string) bool {
				header := http.Header{"Authorization": {"Bearer " + key}}
				got := send(t, http.MethodGet, second.url+"/api/v1"+probes[key], nil, header)
				return got.StatusCode == http.StatusOK
			}
			membership := " /teams/" + team + "/members/" + removed.id
			d.admin.expect(http.StatusOK, "PUT"+membership, object{"role": "viewer"})
			testlog.Eventually(t, "both keys work", func() bool { return works(removed.key) && works(deactivated.key) })

			mend := strike.inject()
			d.admin.expect(http.StatusOK, "DELETE"+membership, nil)
			d.admin.expect(http.StatusOK, "POST /accounts/"+deactivated.id+"/deactivate", object{"reason": "Left"})
			time.Sleep(budget)
			// Requests arrive while the fault lasts, as it ends, and afterwards.
			together(7, func(i int) bool {
				time.Sleep(time.Duration(i/2) * budget / 4)
				if i == 3 {
					mend()
				} else if works([]string{removed.key, deactivated.key}[i%2]) {
					t.Errorf("with the fault %s, request %d was served past the budget", strike.name, i)
				}
				return true
			})
		}
	}, "LINKLEDGER_TAKEDOWN_BUDGET="+budget.String())
}

func TestAnAccountsTransferIsFinishedAfterACrash(t *testing.T) {
	t.Parallel()
	const links = 3000
	d := embedded(t, "LINKLEDGER_RATE_LIMITS=off")
	leaver, heir := d.account("Leaver", "owner"), d.account("Heir", "owner")
	for batch := range links / 1000 {
		items := make([]object, 1000)
		for i := range items {
			items[i] = object{"url": fmt.Sprint(lunch, "/", batch, "/", i)}
		}
		leaver.expect(http.StatusOK, "POST /bulk/links", object{"links": items})
	}
	leaver.current("/links?limit=1") // Names are looked up in the dashboard.
	crashing := d.api
	transfer := d.command(t.Context(), []string{
		"accounts", "transfer", "Leaver", "--to=heir", "--reason=Left", "--server", crashing.url,
	})
	if err := transfer.Start(); err != nil {
		t.Fatal(err)
	}
	testlog.Eventually(t, "the transfer has begun", func() bool {
		return strings.Contains(d.admin.expect(http.StatusOK, "GET /accounts/"+leaver.id, nil).text, "startedAt")
	})
	crashing.kill()
	_ = transfer.Wait() // It has most likely lost its answer.

	d.startAPI()
	testlog.Eventually(t, "the transfer has finished", func() bool {
		return strings.Contains(d.admin.expect(http.StatusOK, "GET /accounts/"+leaver.id, nil).text, `"finishedAt":"`)
	})
	given := heir.links("")
	if left := leaver.links(""); len(left) != 0 || len(given) != links {
		t.Errorf("%d links are left, and %d were given", len(left), len(given))
	}
	for _, link := range given {
		if link.Revision != 1 {
			t.Fatalf("%s was changed %d times", link.Code, link.Revision)
		}
	}
}

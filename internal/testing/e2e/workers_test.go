package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"linkledger/eventstore"
	"linkledger/eventstore/postgres"
	"linkledger/internal/testing/testlog"
)

func TestTwoWorkersDoubleNothingAndOneTakesOver(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		first := d.worker
		d.startWorker()
		for round, alias := range []string{"both", "survivor"} {
			if round == 1 {
				first.kill()
			}
			together(10, func(i int) bool {
				code := d.admin.create(object{"url": lunch, "tags": []string{alias}}).Code
				d.admin.expireSoon(code)
				d.block(code)
				testlog.Eventually(t, fmt.Sprint("expiry ", i, " is recorded"), func() bool {
					return len(d.admin.history(code)) >= 4
				})
				return true
			})
		}
		d.awaitProjections()
		listed := d.admin.links("")
		for _, l := range listed {
			if l.Revision != 3 || len(l.Blocks) != 1 || len(d.admin.history(l.Code)) != 4 {
				t.Errorf("%+v has the history %s", l, typesOf(d.admin.history(l.Code)))
			}
		}
		if len(listed) != 20 {
			t.Errorf("%d links are listed", len(listed))
		}
	})
}

func TestRebuildsUnderTrafficGiveNoWrongOrFailedAnswer(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		for _, name := range []string{"resolution", "dashboard", "audit", "analytics"} {
			rebuilt := make(chan outcome, 1)
			go func() { rebuilt <- d.try("projections", "rebuild", name) }()
			for i := 0; len(rebuilt) == 0 && i < 2000; i++ {
				url := fmt.Sprint(lunch, name, i)
				code := d.admin.create(object{"url": url}).Code
				d.visit("/"+code, http.StatusFound, url)
				newest := as[page[link]](d.admin.current("/links?limit=1")).Items
				if len(newest) != 1 || newest[0].Code != code {
					t.Errorf("after making %s, the newest link is %+v", code, newest)
				}
			}
			result := <-rebuilt
			contains(t, result.out+result.log, "Rebuilt "+name, "100%")
		}
		d.awaitProjections()
		got := d.clickhouse.Query("SELECT count() FROM links")
		want := fmt.Sprint(len(d.admin.links("")))
		if got != want {
			t.Errorf("ClickHouse has %s links, want %s", got, want)
		}
		if records, links := len(d.redis.Keys("*:links1:*")), len(d.admin.links("")); records != links {
			t.Errorf("Redis has %d records for %d links", records, links)
		}
	})
}

func TestAnEventThatCannotBeAppliedHaltsLoudlyAndSpoilsOnlyItsOwnLink(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	log, err := postgres.Open(t.Context(), d.store.url)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close() //nolint:errcheck // It never fails.
	d.cached("menu")
	damaged := testlog.Encode(t, eventstore.LinkStream("menu"), 0, testlog.Blocked())
	damaged[0].Data = []byte(`{"reason":1}`)
	if _, err := log.Append(t.Context(), damaged[0].Stream, 0, damaged...); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"dashboard", "resolution", "analytics"} {
		testlog.Eventually(t, name+" has halted", func() bool {
			return d.worker.metric(`projection_halted{projection="`+name+`"}`) == 1
		})
	}
	testlog.Eventually(t, "the status says so", func() bool {
		return strings.Count(d.try("projections", "status").log, "is halted: event 1 of link-menu") == 3
	})
	contains(t, d.worker.text(), "level=ERROR", "projection halted")
	d.awaitVisit("/menu", http.StatusServiceUnavailable, "")
	d.visit("/"+d.admin.create(object{"url": dinner}).Code, http.StatusFound, dinner)
}

func TestEachProcessKeepsToItsRolesAndAPIProcessesAgree(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		shop := d.account("Shop", "owner")
		create := func() answer { return shop.call("POST /links", object{"url": lunch}, "Idempotency-Key", "k") }
		created, first := as[link](create()), d.api
		for url, status := range map[string]int{
			first.url + "/" + created.Code:       421,
			d.worker.url + "/" + created.Code:    421,
			d.redirects[0].url + "/api/v1/links": 404,
			d.worker.url + "/readyz":             200,
		} {
			if got := get(t, url).StatusCode; got != status {
				t.Errorf("%s answered %d, want %d", url, got, status)
			}
		}
		d.startAPI()
		if again := as[link](create()); again.Code != created.Code {
			t.Errorf("one key gave %s on one process and %s on another", created.Code, again.Code)
		}
		d.admin.expect(http.StatusOK, "DELETE /accounts/"+shop.id+"/keys/"+strings.Split(shop.key, "_")[2], nil)
		d.api = first
		testlog.Eventually(t, "the other process refuses the key", func() bool {
			return create().StatusCode == http.StatusUnauthorized
		})
	}, endlessBudget)
}

package e2e

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
)

func TestVisitLimits(t *testing.T) {
	onEachProfile(t, func(_ *testing.T, d *deployment) {
		d.expectALimitToBeExactAsItChanges()
		d.expectALimitToSurviveACrash()
	})
}

// expectCrowd sends people to a link through every process at once. Some must get through, and the rest be told 410.
func (d *deployment) expectCrowd(alias string, size, through int) {
	d.t.Helper()
	statuses := map[int]int{}
	for _, status := range together(size, func(i int) int { return d.redirectInTurn(i).click("GET", "/"+alias) }) {
		statuses[status]++
	}
	if statuses[http.StatusFound] != through || statuses[http.StatusGone] != size-through {
		d.t.Errorf("a crowd of %d at /%s got %v, want %d let through", size, alias, statuses, through)
	}
}

func (d *deployment) visitsTaken(code string) int {
	d.t.Helper()
	return as[struct{ VisitsTaken int }](d.admin.expect(http.StatusOK, "GET /links/"+code, nil)).VisitsTaken
}

func (d *deployment) expectALimitToBeExactAsItChanges() {
	setLimit := func(limit any, headStatus int, location string) {
		d.admin.ok("PATCH /links/tickets", object{"maxVisits": limit})
		d.awaitAnswer(visitRequest{path: "/tickets", method: http.MethodHead}, headStatus, location)
	}
	d.admin.create(object{"url": lunch, "alias": "tickets", "maxVisits": 37})
	d.expectCrowd("tickets", 120, 37)
	if status := d.admin.ok("GET /links/tickets", nil).Status; status != "exhausted" {
		d.t.Errorf("the link is %s", status)
	}
	// Every process must have heard that it is used up, or a HEAD would not show when it hears of the new limit.
	d.awaitAnswer(visitRequest{path: "/tickets", method: http.MethodHead}, http.StatusGone, "")

	setLimit(100, http.StatusOK, "")
	d.expectCrowd("tickets", 3, 3)

	// A lower limit holds at once, without waiting for any process to hear of it.
	d.admin.ok("PATCH /links/tickets", object{"maxVisits": 45})
	d.expectCrowd("tickets", 30, 5)
	d.admin.ok("PATCH /links/tickets", object{"maxVisits": 10})
	d.expectCrowd("tickets", 10, 0)
	if taken := d.visitsTaken("tickets"); taken != 45 {
		d.t.Errorf("%d visits are on record, want 45", taken)
	}

	setLimit(nil, http.StatusFound, lunch)
}

// expectALimitToSurviveACrash kills every redirect process in the middle of a crowd, and empties Redis.
func (d *deployment) expectALimitToSurviveACrash() {
	const limit, clients = 100, 10
	d.admin.create(object{"url": lunch, "alias": "seats", "maxVisits": limit})
	var through atomic.Int64
	// Each client stops at its first refusal, and all of them once the limit is passed.
	crowd := func(afterEach func(total int64)) {
		together(clients, func(i int) bool {
			for through.Load() <= limit && d.redirectInTurn(i).click("GET", "/seats") == http.StatusFound {
				afterEach(through.Add(1))
			}
			return true
		})
	}
	crash := sync.OnceFunc(func() {
		for _, p := range d.redirects {
			p.kill()
		}
	})
	crowd(func(total int64) {
		if total >= limit/4 {
			crash()
		}
	})
	crash()
	beforeCrash := through.Load()

	if d.stack == nil {
		d.startAPI()
	} else {
		d.redis.Do("FLUSHALL")
		d.redirects = nil
		d.startRedirect()
		d.startRedirect()
	}
	crowd(func(int64) {})
	// The crash may waste the one visit that each client had under way.
	if total := through.Load(); total > limit || total < limit-clients || total == beforeCrash {
		d.t.Errorf("%d got through a limit of %d, %d of them before the crash", total, limit, beforeCrash)
	}
	d.expectVisit(visitRequest{path: "/seats"}, http.StatusGone, "")
	if taken := d.visitsTaken("seats"); taken != limit {
		d.t.Errorf("%d visits are on record, want %d", taken, limit)
	}
}

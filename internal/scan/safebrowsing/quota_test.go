package safebrowsing

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/domain"
)

// stopClock gives the client a clock that moves only when it is told to.
func stopClock(client *Client) (advance func(time.Duration)) {
	var passed atomic.Int64
	began := time.Date(2030, 3, 3, 12, 0, 0, 0, time.UTC)
	client.now = func() time.Time { return began.Add(time.Duration(passed.Load())) }
	return func(d time.Duration) { passed.Add(int64(d)) }
}

// manyDestinations gives destinations that each have one prefix.
func manyDestinations(count int) (destinations []domain.Destination) {
	for i := range count {
		destinations = append(destinations, domain.Destination(fmt.Sprintf("https://good%d.example/", i)))
	}
	return destinations
}

func TestAStatusStartsABackOffThatDoublesUpToADay(t *testing.T) {
	server, client := start(t)
	advance := stopClock(client)
	asks := func() bool {
		before := server.Requests()
		_, _ = client.Check(t.Context(), Rescan, []domain.Destination{bad})
		checkQuickly(t.Context(), client, bad)
		return server.Requests() > before
	}
	server.SetQuota(0)
	asks()
	for failures := range 10 {
		least := min(15*time.Minute<<failures, 24*time.Hour)
		advance(least - time.Second)
		if asks() {
			t.Fatalf("after %d failures it asked within %s", failures+1, least)
		}
		advance(min(2*least, 24*time.Hour) - least + time.Second)
		if !asks() || server.Requests() != failures+2 {
			t.Fatalf("after %d failures it has made %d requests", failures+1, server.Requests())
		}
	}

	server.SetQuota(1)
	advance(24 * time.Hour)
	asks() // One search succeeds, and the next fails.
	advance(30 * time.Minute)
	if !asks() {
		t.Error("a success did not reset the back-off")
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	inTwoHours := time.Date(2030, 3, 3, 14, 0, 0, 0, time.UTC).Format(http.TimeFormat)
	for header, pause := range map[string]time.Duration{
		"90": 90 * time.Second, "0": time.Second, inTwoHours: 2 * time.Hour, "4000000000": 24 * time.Hour,
	} {
		server, client := start(t)
		advance := stopClock(client)
		server.SetRetryAfter(header)
		server.SetDown(true)
		checkQuickly(t.Context(), client, bad)
		server.SetDown(false)
		advance(pause - time.Millisecond)
		if _, err := client.Check(t.Context(), NewLinks, []domain.Destination{bad}); err == nil {
			t.Errorf("told %s, it asked too soon", header)
		}
		advance(time.Millisecond)
		check(t, client, bad)
	}
}

func TestSearchesThatFailTogetherCountOnce(t *testing.T) {
	var o outage
	now := time.Now()
	for range 64 {
		o.note(now, &statusError{status: http.StatusTooManyRequests})
	}
	o.note(now, nil)
	if _, err := o.admit(now.Add(time.Minute)); err == nil {
		t.Error("a search that was under way ended the back-off")
	}
	if _, err := o.admit(now.Add(30 * time.Minute)); err != nil {
		t.Error(err)
	}
}

func TestOneAccountAndTheJobsCannotUseUpTheQuota(t *testing.T) {
	const quota = 1000
	server, client := start(t)
	advance := stopClock(client)
	client.shares = newShares(quota)
	server.SetQuota(quota)
	destinations := manyDestinations(2)
	for range 24 {
		for range 100 {
			client.CheckQuickly(t.Context(), "importer", destinations)
			for _, job := range []Job{NewLinks, Backlog, Rescan} {
				if _, err := client.Check(t.Context(), job, destinations); err != nil && !errors.Is(err, errShareUsed) {
					t.Fatal(err)
				}
			}
		}
		advance(time.Hour)
	}
	if used := server.Requests(); used < quota*6/10 || used > quota*7/10 {
		t.Errorf("they made %d requests in a day, want nearly %d", used, quota*7/10)
	}
	if len(checkQuickly(t.Context(), client, bad)) != 1 {
		t.Error("another account's destination was not looked up")
	}
}

func TestABulkLookUpIsBatchedAndItsTimeOutIsNoOutage(t *testing.T) {
	server, client := start(t)
	destinations := append(manyDestinations(990), bad)
	findings := client.CheckQuickly(t.Context(), "importer", destinations)
	if len(findings[990]) != 1 || len(slices.Concat(findings...)) != 1 || server.Requests() != 5 {
		t.Errorf("found %v in %d requests", slices.Concat(findings...), server.Requests())
	}
	client.bulkWait = 0
	client.CheckQuickly(t.Context(), "importer", destinations)
	if len(checkQuickly(t.Context(), client, bad)) != 1 {
		t.Error("another account's destination was not looked up")
	}
}

func TestTheBacklogBorrowsOnlyWhatNewLinksCanSpareAndIsNeverStarved(t *testing.T) {
	const quota = 10_000
	_, client := start(t)
	advance := stopClock(client)
	client.shares = newShares(quota)
	drain := func() (requests int) {
		for job, found := client.JobForBacklog(); found; job, found = client.JobForBacklog() {
			if _, err := client.admit(client.shares.ofJob(job), minBurst); err != nil {
				t.Fatal(err)
			}
			requests += minBurst
		}
		return requests
	}
	drain()
	newLinks := client.shares.ofJob(NewLinks)
	if !covers(newLinks, client.now(), 2*client.shares.allowance("importer").Burst()) {
		t.Error("the backlog and one account's allowance can leave nothing for the others")
	}

	idle, busy := 0, 0
	for range 24 {
		advance(time.Hour)
		idle += drain()
	}
	for range 24 {
		advance(time.Hour)
		newLinks.ReserveN(client.now(), int(newLinks.TokensAt(client.now())))
		busy += drain()
	}
	if idle < 1875-2*minBurst || busy < 375-minBurst {
		t.Errorf("it made %d requests in an idle day and %d in a busy one, want about 1875 and 375", idle, busy)
	}
}

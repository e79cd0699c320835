package resolution

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
	"linkledger/internal/testing/testlog"
)

func TestTheFilterRulesNothingOutUntilItHasTheWholeLog(t *testing.T) {
	scenario(t, func(t *testing.T, f *fixture) {
		f.write("old", testlog.Created("old"))
		f.write("older", testlog.Created("older"))
		f.restart(nil)
		f.setDown(true)
		go f.Learn(t.Context(), f)
		synctest.Wait()
		f.setDown(false)
		f.expect("old", domain.StatusActive)
		f.expect("never", "absent")
		f.expectReads(2)

		time.Sleep(2 * loadRetryPause)
		for i := range 100 {
			f.expect(domain.Code(fmt.Sprint("never", i)), "absent")
		}
		f.expectReads(2)
		f.expect("older", domain.StatusActive)
		f.setDown(true)
		f.expect("nor-this", "unknown")
	})
}

func TestTheFilterSaysNoOnlyOnceTheFollowerHasReachedTheHead(t *testing.T) {
	scenario(t, func(t *testing.T, f *fixture) {
		f.Learn(t.Context(), f)
		f.write("new", testlog.Created("new"))
		created, never := f.begin("new"), f.begin("never")
		f.follow()
		if created, never := <-created, <-never; created != domain.StatusActive || never != "absent" {
			t.Errorf("got %s and %s", created, never)
		}
		f.expectReads(1)

		f.write("unfollowed", testlog.Created("unfollowed"))
		f.expect("unfollowed", domain.StatusActive)
	})
}

func TestTheFilterKeepsEveryCodeAsItGrows(t *testing.T) {
	codes := issuedCodes{complete: true}
	for i := range 1000 {
		codes.add(domain.Code(fmt.Sprint(i)))
		if i == 500 {
			codes.room = 0
		}
	}
	for i := range 2000 {
		if codes.lacks(domain.Code(fmt.Sprint(i))) != (i >= 1000) || len(codes.filters) != 2 {
			t.Fatalf("%d filters are wrong about %d", len(codes.filters), i)
		}
	}
}

func TestVisitsBeyondTheLimitAreRefusedQuickly(t *testing.T) {
	scenario(t, func(t *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.write("cached", testlog.Created("cached"))
		f.expect("cached", domain.StatusActive)
		release, began := f.hold(), time.Now()
		var waiting []<-chan domain.Status
		for range maxWaiting {
			waiting = append(waiting, f.begin("menu"))
		}
		f.expect("menu", "unknown")
		f.expect("cached", domain.StatusActive)
		if time.Since(began) != overloadWait {
			t.Errorf("they waited %v", time.Since(began))
		}
		release()
		for _, outcome := range waiting {
			if got := <-outcome; got != domain.StatusActive {
				t.Fatalf("one that waited got %s", got)
			}
		}
	})
}

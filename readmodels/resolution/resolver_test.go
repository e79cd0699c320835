package resolution

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

func TestAWatermarkRenewsTheCacheWithNoReads(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		for range 20 {
			f.expect("menu", "active")
			time.Sleep(budget / 4)
			f.follow()
		}
		f.expectReads(1)
		f.write("menu", testlog.Blocked())
		f.follow()
		f.expect("menu", "blocked")
	})
}

func TestWithNoFollowerABlockStillLandsWithinTheBudget(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.expect("menu", "active")
		f.write("menu", testlog.Blocked())
		time.Sleep(budget)
		f.expect("menu", "blocked")
	})
}

func TestAnAgeingStateIsRenewedWhileItIsServed(t *testing.T) {
	scenario(t, func(t *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.expect("menu", "active")
		time.Sleep(budget - time.Second)
		release := f.hold()
		answer, err := f.Resolve(t.Context(), "menu")
		if err != nil || answer.Source != FromProcess || answer.FreshFor != time.Second {
			t.Errorf("got %+v, %v", answer, err)
		}
		release()
		synctest.Wait()
		f.setDown(true)
		time.Sleep(budget / 4)
		f.expect("menu", "active")
	})
}

func TestWithTheStoreDownLinksLastTheBudgetAndNothingIsAbsent(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.expect("menu", "active")
		f.expect("missing", "absent")
		f.follow()
		f.setDown(true)
		time.Sleep(budget - time.Nanosecond)
		f.expect("menu", "active")
		f.expect("missing", "unknown")
		f.expect("unasked", "unknown")
		time.Sleep(time.Nanosecond)
		f.expect("menu", "unknown")
		f.setDown(false)
		f.expect("menu", "active")
	})
}

func TestATimeOutIsNotRemembered(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.follow()
		release := f.hold()
		f.expect("menu", "unknown")
		release()
		f.expect("menu", "active")
	})
}

func TestASlowReadCannotLandAfterABlock(t *testing.T) {
	for name, hear := range map[string]func(*fixture, []eventstore.Record){
		"seen by the follower": func(f *fixture, _ []eventstore.Record) { f.follow() },
		"made in this process": func(f *fixture, records []eventstore.Record) { f.Invalidate(records) },
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(t *testing.T, f *fixture) {
				f.write("menu", testlog.Created("menu"))
				release := f.hold()
				before := f.begin("menu")
				hear(f, f.write("menu", testlog.Blocked()))
				after := f.begin("menu")
				release()
				<-before
				if got := <-after; got != "blocked" {
					t.Errorf("a visit that came after the block got %s", got)
				}
				f.expect("menu", "blocked")
			})
		})
	}
}

func TestAReadOlderThanTheFollowersMemoryIsNotRenewedByIt(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		release := f.hold()
		slow := f.begin("menu")
		f.write("menu", testlog.Blocked())
		for i := range 2 * generationSize {
			f.records = append(f.records, eventstore.Record{
				Stream: eventstore.Stream(
					fmt.Sprint("link-", i),
				),
				Position: eventstore.Position{Commit: uint64(len(f.records) + 1)},
			})
		}
		f.follow()
		release()
		<-slow
		time.Sleep(budget)
		f.follow()
		f.expect("menu", "blocked")
	})
}

func TestALinkResolvesAsSoonAsItIsCreatedThoughItWasJustMissing(t *testing.T) {
	for _, cached := range []bool{false, true} {
		scenario(t, func(t *testing.T, f *fixture) {
			if cached {
				f.expect("launch", "absent")
			}
			// The first visit's read, of the stream or of the head, is still under way when the link is made elsewhere.
			release := f.hold()
			before := f.begin("launch")
			f.write("launch", testlog.Created("launch"))
			after := f.begin("launch")
			release()
			<-before
			if got := <-after; got != "active" {
				t.Errorf("absence cached %v: a visit that came after the create got %s", cached, got)
			}
		})
	}
}

func TestAnAbsenceIsConfirmedByTheHeadAndEndedByTheFollower(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		for range 5 {
			f.expect("launch", "absent")
		}
		f.expectReads(1)
		f.write("launch", testlog.Created("launch"))
		f.follow()
		f.expect("launch", "active")
	})
}

func TestACrowdSharesOneRead(t *testing.T) {
	for code, want := range map[domain.Code]domain.Status{"viral": "active", "missing": "absent"} {
		scenario(t, func(t *testing.T, f *fixture) {
			f.write("viral", testlog.Created("viral"))
			f.follow()
			release := f.hold()
			var crowd sync.WaitGroup
			for range 5000 {
				crowd.Go(func() {
					if got := f.outcome(code); got != want {
						t.Errorf("%s is %s", code, got)
					}
				})
			}
			synctest.Wait()
			release()
			crowd.Wait()
			f.expectReads(1)
		})
	}
}

func TestStoreReadsAreBounded(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		release := f.hold()
		var visits []<-chan domain.Status
		for i := range 3 * storeReads {
			visits = append(visits, f.begin(domain.Code(fmt.Sprint("code", i))))
		}
		f.expectReads(storeReads)
		release()
		for _, visit := range visits {
			<-visit
		}
		f.expectReads(3 * storeReads)
	})
}

func TestACachedAbsenceProvesNothingOnceTheLogIsRewound(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.write("menu", domain.LinkDisabled{})
		f.write("menu", domain.LinkEnabled{})
		f.follow()
		f.expect("menu", "active")
		f.expect("fresh", "absent")

		f.records, f.streams["link-menu"] = f.records[:1], f.records[:1:1]
		f.write("fresh", testlog.Created("fresh"))
		f.expect("fresh", "active")
	})
}

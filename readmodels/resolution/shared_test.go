package resolution

import (
	"context"
	"errors"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

// A frozenTier always gives the one copy, as a Redis with no worker would. The real one is tested in redis/.
type frozenTier struct {
	held    Copy
	err     error
	lookups int
	offers  int
}

func (s *frozenTier) Lookup(context.Context, domain.Code) (Copy, error) {
	s.lookups++
	return s.held, s.err
}

func (s *frozenTier) Offer(context.Context, Copy) error {
	s.offers++
	return nil
}

// share freezes a link's present state in the shared tier.
func (f *fixture) share(code domain.Code) *frozenTier {
	link, _ := eventstore.LoadLink(f.t.Context(), f, code)
	head, _ := f.Head(f.t.Context())
	tier := &frozenTier{held: Copy{Link: &link, Through: head, AsOf: time.Now()}}
	f.shared.shared = tier
	return tier
}

// restart stands for a process that starts now, and so has seen none of the log.
func (f *fixture) restart(shared Shared) {
	head, _ := f.Head(f.t.Context())
	f.Resolver = New(Config{Log: f, Shared: shared, Head: head, Budget: budget, CacheBytes: 1 << 20})
	f.followed = len(f.records)
}

func TestASharedCopyThatTheFollowerConfirmsNeedsNoReadHoweverOldItIs(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.share("menu")
		time.Sleep(10 * budget)
		f.write("other", testlog.Created("other"))
		f.follow()
		f.expect("menu", "active")
		f.expectReads(0)
	})
}

func TestASharedCopyThatMissedABlockIsNotServedWhileTheStoreAnswers(t *testing.T) {
	for _, restarted := range []bool{false, true} {
		scenario(t, func(_ *testing.T, f *fixture) {
			f.write("menu", testlog.Created("menu"))
			tier := f.share("menu")
			f.write("menu", testlog.Blocked())
			if restarted {
				f.restart(tier)
			}
			f.follow()
			f.expect("menu", "blocked")
		})
	}
}

func TestWithTheStoreDownASharedCopyKeepsItsOwnAge(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		tier := f.share("menu")
		f.write("menu", testlog.Blocked())
		time.Sleep(budget - time.Second)
		f.restart(tier)
		f.follow()
		f.setDown(true)
		f.expect("menu", "active")
		time.Sleep(time.Second)
		f.expect("menu", "unknown")
	})
}

func TestACopyKnownToBeOutdatedIsNeverServed(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.share("menu")
		f.write("menu", testlog.Blocked())
		f.follow()
		f.setDown(true)
		f.expect("menu", "unknown")
	})
}

func TestAFailingSharedTierIsLeftAloneForAWhile(t *testing.T) {
	scenario(t, func(t *testing.T, f *fixture) {
		tier := &frozenTier{err: errors.New("down")}
		f.shared.shared = tier
		for _, code := range []domain.Code{"a", "b", "c"} {
			f.write(code, testlog.Created(code))
			f.expect(code, "active")
		}
		time.Sleep(sharedPause)
		f.expect("d", "absent")
		if tier.lookups != 2 {
			t.Errorf("%d lookups, want one before the rest and one after", tier.lookups)
		}
	})
}

func TestALinkIsOfferedOnlyOnceTheSharedTiersMarkCoversIt(t *testing.T) {
	scenario(t, func(t *testing.T, f *fixture) {
		tier := &frozenTier{held: Copy{Mark: f.write("old", testlog.Created("old"))[0].Bookmark()}}
		f.write("new", testlog.Created("new"))
		f.restart(tier)
		f.expect("new", "active")
		if tier.offers != 0 {
			t.Error("a link was offered whose loss no mark would show")
		}
		f.expect("old", "active")
		if tier.offers != 1 {
			t.Errorf("%d links were offered, want 1", tier.offers)
		}
	})
}

func TestTheMarkOfACopyThatIsTakenIsWatched(t *testing.T) {
	scenario(t, func(t *testing.T, f *fixture) {
		mark := f.write("menu", testlog.Created("menu"))[0].Bookmark()
		f.share("menu").held.Mark = mark
		var watched eventstore.Bookmark
		f.watch = func(at eventstore.Bookmark) { watched = at }
		f.expect("menu", "active")
		if watched != mark {
			t.Errorf("watched %v, want %v", watched, mark)
		}
	})
}

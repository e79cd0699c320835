package limits

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
)

// A ledger is one account's links.
type ledger struct {
	links, aliases, reads atomic.Int64
	stuck                 bool
}

func (l *ledger) Usage(ctx context.Context, _ domain.AccountID) (links, aliases int, err error) {
	l.reads.Add(1)
	if l.stuck {
		<-ctx.Done()
	}
	return int(l.links.Load()), int(l.aliases.Load()), ctx.Err()
}

func (l *ledger) create(t *testing.T, quota *Quota, alias bool) error {
	if err := quota.Admit(t.Context(), owner(), alias); err != nil {
		return err
	}
	l.links.Add(1)
	if alias {
		l.aliases.Add(1)
	}
	return nil
}

func owner() domain.Caller {
	return domain.Caller{Account: "ada", Roles: []domain.Role{domain.RoleOwner}, Tier: domain.DefaultTier}
}

func quotaOf(tier Tier) (*Quota, *ledger) {
	links := &ledger{}
	return alone().Quota(Tiers{domain.DefaultTier: tier}, links), links
}

func reached(t *testing.T, err error, what string, limit int) {
	t.Helper()
	want := fmt.Sprintf("the tier standard allows %d %s, and this account has them", limit, what)
	refusal, ok := errors.AsType[*domain.Refusal](err)
	if !ok || refusal.Cause != "quota-reached" || refusal.Message != want {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func TestTotalsAreExactAtAnyPace(t *testing.T) {
	for _, pause := range []time.Duration{0, time.Second, settleTime, usageLife} {
		synctest.Test(t, func(t *testing.T) {
			quota, links := quotaOf(Tier{Links: 10, Aliases: 3})
			for range 3 {
				allowed(t, links.create(t, quota, true))
				time.Sleep(pause)
			}
			reached(t, links.create(t, quota, true), "aliases", 3)
			for range 7 {
				allowed(t, links.create(t, quota, false))
				time.Sleep(pause)
			}
			reached(t, links.create(t, quota, false), "links", 10)

			// Until admissions settle, a link that has gone looks the same as a create still in flight.
			time.Sleep(settleTime)
			links.links.Add(-1)
			allowed(t, links.create(t, quota, false))
		})
	}
}

func TestCreatesInFlightCountTowardsTheTotal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quota, links := quotaOf(Tier{Links: 10})
		links.links.Store(7)
		var group sync.WaitGroup
		for range 64 {
			group.Go(func() {
				if quota.Admit(t.Context(), owner(), false) == nil {
					time.Sleep(time.Second)
					links.links.Add(1)
				}
			})
		}
		group.Wait()
		if got := links.links.Load(); got != 10 {
			t.Errorf("the account has %d links", got)
		}
	})
}

func TestAFailedCreateGivesItsPlaceBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quota, links := quotaOf(Tier{Aliases: 1})
		request, finish := context.WithCancel(t.Context())
		allowed(t, quota.Admit(request, owner(), true))
		reached(t, links.create(t, quota, true), "aliases", 1)
		finish()

		allowed(t, quota.Admit(t.Context(), owner(), true))
		time.Sleep(settleTime)
		allowed(t, links.create(t, quota, true))
	})
}

func TestUsageIsSeldomRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quota, links := quotaOf(Tier{Links: 1000})
		for range 1000 {
			allowed(t, links.create(t, quota, false))
		}
		if got := links.reads.Swap(0); got != 1 {
			t.Errorf("admissions made %d reads", got)
		}
		for range 1000 {
			reached(t, links.create(t, quota, false), "links", 1000)
		}
		if got := links.reads.Load(); got > rereadBurst {
			t.Errorf("refusals made %d reads", got)
		}
	})
}

func TestOtherProcessesCreatesAreNoticed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quota, links := quotaOf(Tier{Links: 10})
		allowed(t, links.create(t, quota, false))
		links.links.Store(10)
		time.Sleep(usageLife)
		reached(t, links.create(t, quota, false), "links", 10)
	})
}

func TestCreatesGoOnWithoutUsage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quota, links := quotaOf(Tier{Links: 1})
		links.stuck = true
		for range 5 {
			allowed(t, links.create(t, quota, false))
		}
		if got := links.reads.Load(); got != 1 {
			t.Errorf("made %d reads", got)
		}
		links.stuck = false
		time.Sleep(usageLife)
		reached(t, links.create(t, quota, false), "links", 1)
	})
}

func TestOneKindOfRefusalUsesNoneOfTheOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quota, links := quotaOf(Tier{Rate: Rate{2, time.Second}, Links: 3, Aliases: 1})
		allowed(t, links.create(t, quota, true))
		reached(t, links.create(t, quota, true), "aliases", 1)
		allowed(t, links.create(t, quota, false))
		for range 5 {
			got := limited(t, links.create(t, quota, false))
			if got != (domain.Limit{Name: "creates", Quota: 2, Window: time.Second, RetryAfter: time.Second}) {
				t.Fatalf("got %v", got)
			}
		}
		time.Sleep(time.Second)
		allowed(t, links.create(t, quota, false))
	})
}

func TestWhichLimitsApply(t *testing.T) {
	links := &ledger{}
	links.links.Store(1)
	withDefault, without := Tiers{domain.DefaultTier: {Links: 1}, "pro": {}}, Tiers{"free": {Links: 1}}
	for name, c := range map[string]struct {
		tiers   Tiers
		tier    domain.Tier
		role    domain.Role
		refused bool
	}{
		"a listed tier":                {withDefault, "pro", domain.RoleOwner, false},
		"an unlisted tier":             {withDefault, "gold", domain.RoleOwner, true},
		"an unlisted tier, no default": {without, "gold", domain.RoleOwner, false},
		"an admin":                     {withDefault, domain.DefaultTier, domain.RoleAdmin, false},
	} {
		caller := domain.Caller{Account: "ada", Tier: c.tier, Roles: []domain.Role{c.role}}
		if err := alone().Quota(c.tiers, links).Admit(t.Context(), caller, false); (err != nil) != c.refused {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

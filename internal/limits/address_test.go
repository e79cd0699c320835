package limits

import (
	"errors"
	"log/slog"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
)

func alone() *Limiter { return New(nil, "epoch", slog.New(slog.DiscardHandler)) }

func scanner() netip.Addr { return netip.MustParseAddr("192.0.2.1") }

func allowed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("refused: %v", err)
	}
}

func limited(t *testing.T, err error) domain.Limit {
	t.Helper()
	refusal, ok := errors.AsType[*domain.Refusal](err)
	if !ok || refusal.Kind != domain.Limited {
		t.Fatalf("got %v, want a limit", err)
	}
	return refusal.Limit
}

// takes gives how many of some tries are allowed.
func takes(t *testing.T, limit *AddressLimit, address netip.Addr, tries int) (passed int) {
	for range tries {
		if limit.Take(t.Context(), address) == nil {
			passed++
		}
	}
	return passed
}

func TestAnAddressWaitsUntilItsWindowEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit := alone().ByAddress("misses", Rate{2, time.Minute})
		allowed(t, limit.Take(t.Context(), scanner()))
		time.Sleep(10 * time.Second)
		allowed(t, limit.Take(t.Context(), scanner()))
		allowed(t, limit.Check(scanner()))

		for wait := 50 * time.Second; wait > 0; wait -= 10 * time.Second {
			want := domain.Limit{Name: "misses", Quota: 2, Window: time.Minute, RetryAfter: wait}
			took := limited(t, limit.Take(t.Context(), scanner()))
			checked := limited(t, limit.Check(scanner()))
			if took != want || checked != want {
				t.Fatalf("got %v and %v, want %v", took, checked, want)
			}
			allowed(t, limit.Check(scanner().Next()))
			time.Sleep(10 * time.Second)
		}

		allowed(t, limit.Check(scanner()))
		if limit.lastWaitEnds.Load() != nil {
			t.Error("Check is still on its slow path")
		}
		if got := takes(t, limit, scanner(), 5); got != 2 {
			t.Errorf("the next window allowed %d", got)
		}
	})
}

func TestAShortWaitDoesNotEndALongerOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit, early := alone().ByAddress("misses", Rate{1, time.Minute}), scanner().Next()
		takes(t, limit, early, 1)
		time.Sleep(30 * time.Second)
		takes(t, limit, scanner(), 2)
		takes(t, limit, early, 1)
		time.Sleep(40 * time.Second)
		allowed(t, limit.Check(early))
		limited(t, limit.Check(scanner()))
	})
}

func TestAddressesAreGrouped(t *testing.T) {
	for _, c := range []struct {
		first, second string
		together      bool
	}{
		{"192.0.2.1", "192.0.2.2", false},
		{"192.0.2.1", "::ffff:192.0.2.1", true},
		{"::ffff:192.0.2.1", "::ffff:192.0.2.2", false},
		{"2001:db8::1", "2001:db8::ffff:0:0:2%eth0", true},
		{"2001:db8::1", "2001:db8:0:1::1", false},
		{"invalid", "also invalid", true},
		{"invalid", "::", false},
	} {
		first, _ := netip.ParseAddr(c.first)
		second, _ := netip.ParseAddr(c.second)
		limit := alone().ByAddress("misses", Rate{1, time.Hour})
		allowed(t, limit.Take(t.Context(), first))
		if err := limit.Take(t.Context(), second); (err != nil) != c.together {
			t.Errorf("%s then %s gave %v", c.first, c.second, err)
		}
	}
}

func TestTheZeroRateIsNoLimit(t *testing.T) {
	if got := takes(t, alone().ByAddress("misses", Rate{}), scanner(), 100); got != 100 {
		t.Errorf("allowed %d", got)
	}
}

func TestAFloodOfAddressesIsHeldInBoundedMemory(t *testing.T) {
	limit, address := alone().ByAddress("misses", Rate{1, time.Hour}), netip.MustParseAddr("10.0.0.0")
	for range 2 * maxSubjects {
		address = address.Next()
		takes(t, limit, address, 1)
	}
	limit.counter.windows.CleanUp()
	if size := limit.counter.windows.EstimatedSize(); size > maxSubjects {
		t.Errorf("holds %d addresses", size)
	}
}

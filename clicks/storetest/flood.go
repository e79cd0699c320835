package storetest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
)

// floodDay is the day of a flood's clicks.
func floodDay() time.Time { return time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC) }

// flood gives the link menu a click from each of many referrers, which have names of a length, in no order.
func flood(referrers, length int) []clicks.Click {
	all := make([]clicks.Click, referrers)
	for i, n := range rand.New(rand.NewPCG(1, 2)).Perm(referrers) { //nolint:gosec // Seeded, so every run is the same.
		host := fmt.Sprintf("h%07d", n) + strings.Repeat("x", length-8)
		all[i] = clicks.Click{
			ID: uuid.New(), Code: "menu", Owner: "shop", Time: floodDay().Add(time.Duration(i) * time.Millisecond),
			Audience: clicks.Audience{ReferrerHost: clicks.Host(host)},
		}
	}
	return all
}

// floods has more referrers than a store counts in memory. The winner's clicks are far apart, so it is only ahead once
// all parts have been added up.
func floods(_ *testing.T, f fixture) {
	batch := flood(21_000, 8)
	for _, i := range []int{0, 10_500, 20_999} {
		again := batch[i]
		again.ID = uuid.New()
		again.ReferrerHost = "winner"
		bot := again
		bot.ID = uuid.New()
		bot.Audience = clicks.Audience{ReferrerHost: "bots", Bot: true}
		batch = append(batch, again, bot)
	}
	f.add(batch...)
	for _, owner := range []domain.OwnerID{"", "shop"} {
		stats := f.stats(owner, "", "", "")
		shares := stats.By[clicks.ByReferrer]
		totals, err := f.Totals(f.t.Context(), []domain.Code{"menu"})
		f.check(err)
		f.expect(
			"referrers", "21003 3 map[menu:21003] 101 [{winner 3} {h0000000 1}] [{h0000098 1} {(other) 20901}]",
			stats.Clicks, stats.BotClicks, totals, len(shares), shares[:2], shares[len(shares)-2:],
		)
		f.rollUp("2026-03-05")
	}
}

// A Meter runs some work, and gives the most memory that it took, in bytes.
type Meter func(ctx context.Context, work func(context.Context)) int64

// BenchmarkReferrers measures a store that holds 20,000 and 200,000 distinct referrers of the greatest length.
// Run it with -benchtime 1x.
func BenchmarkReferrers(b *testing.B, open func(*testing.B) clicks.Store, meter Meter) {
	b.Helper()
	for _, referrers := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(referrers), func(b *testing.B) {
			for b.Loop() {
				measureFlood(b, open(b), meter, referrers)
			}
		})
	}
}

func measureFlood(b *testing.B, store clicks.Store, meter Meter, referrers int) {
	b.Helper()
	measure := func(name string, work func(context.Context) error) {
		peak := meter(b.Context(), func(ctx context.Context) {
			began := time.Now()
			if err := work(ctx); err != nil {
				b.Fatalf("%s: %v", name, err)
			}
			b.ReportMetric(time.Since(began).Seconds()*1000, name+"-ms")
		})
		b.ReportMetric(float64(peak)/1e6, name+"-MB")
	}
	stats := func(scope clicks.Scope, want int) func(context.Context) error {
		return func(ctx context.Context) (err error) {
			if scope.Period, err = clicks.ParsePeriod("", "", ""); err != nil {
				return err
			}
			got, err := clicks.Reader{Store: store}.Stats(ctx, scope, IgnoreVersions)
			if err == nil && got.Clicks != int64(want) {
				err = fmt.Errorf("got %d clicks, want %d", got.Clicks, want)
			}
			return err
		}
	}
	bystander := click("zoo", "2026-03-01T12:00:00Z", clicks.Audience{})
	bystander.Owner = "zoo"
	for batch := range slices.Chunk(append(flood(referrers, 253), bystander), 10_000) {
		if _, err := store.Add(b.Context(), batch); err != nil {
			b.Fatal(err)
		}
	}
	measure("stats", stats(clicks.Scope{Code: "menu"}, referrers))
	measure("rollup", func(ctx context.Context) error { return store.RollUp(ctx, floodDay().AddDate(0, 0, 1)) })
	measure("rolled-stats", stats(clicks.Scope{Code: "menu"}, referrers))
	measure("other-owner", stats(clicks.Scope{Owner: "zoo"}, 1))
}

package storetest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
)

// SampleAudience makes up one of 2,000 referrers, 100 countries and 48 platforms, so few clicks of a day are alike.
func SampleAudience(random *rand.Rand) clicks.Audience {
	return clicks.Audience{
		ReferrerHost: clicks.Host(fmt.Sprintf("site%d.example", random.IntN(1+random.IntN(2000)))),
		Country:      clicks.Country([]byte{byte('A' + random.IntN(10)), byte('A' + random.IntN(10))}),
		Device:       []clicks.Device{clicks.Desktop, clicks.Mobile, clicks.Tablet}[random.IntN(3)],
		Browser:      []clicks.Browser{"Chrome", "Safari", "Firefox", "Edge"}[random.IntN(4)],
		OS:           []clicks.OS{"Windows", "Android", "iOS", "macOS"}[random.IntN(4)],
	}
}

// BenchmarkBusyLink compares the statistics of a link that has 2 million clicks with those of one that has ten times as
// many. Both have them evenly over 30 days, and one batch in twenty is delivered twice. The first day has become
// totals. The last day has nearly ended,
// which is when the least of it is summarised. Run it with -benchtime 15x.
func BenchmarkBusyLink(b *testing.B, store clicks.Store) {
	b.Helper()
	now := time.Date(2026, 3, 30, 23, 59, 0, 0, time.UTC)
	links := []struct {
		code   domain.Code
		clicks int
	}{{"2M", 2_000_000}, {"20M", 20_000_000}}
	for _, link := range links {
		fillLink(b, store, link.code, link.clicks, now)
	}
	began := time.Now()
	_, err := store.Totals(b.Context(), nil) // A read makes SQLite file its inbox.
	if err := errors.Join(err, store.Summarise(b.Context(), now)); err != nil {
		b.Fatal(err)
	}
	summarising := time.Since(began)
	began = time.Now()
	if err := store.RollUp(b.Context(), time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)); err != nil {
		b.Fatal(err)
	}
	rollingUp := time.Since(began)

	// A period that begins at Tokyo's midnight cuts a UTC day in two.
	took := map[string][]time.Duration{}
	for b.Loop() {
		for _, link := range links {
			for name, from := range map[string]string{"all": "", "cut": "2026-03-03"} {
				name = string(link.code) + "-" + name
				took[name] = append(took[name], timeStats(b, store, link.code, link.clicks, from))
			}
		}
	}
	for name, times := range took {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"-ms")
	}
	b.ReportMetric(summarising.Seconds(), "summarising-s")
	b.ReportMetric(rollingUp.Seconds(), "rolling-up-s")
}

func fillLink(b *testing.B, store clicks.Store, code domain.Code, count int, until time.Time) {
	b.Helper()
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded, so every run is the same.
	audiences := make([]clicks.Audience, 1_000_003)
	for i := range audiences {
		audiences[i] = SampleAudience(random)
	}
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	step := until.Sub(start) / time.Duration(count)
	batch := make([]clicks.Click, 50_000)
	for first := 0; first < count; first += len(batch) {
		for i := range batch {
			n := first + i
			batch[i] = clicks.Click{
				Code: code, Owner: "shop", Time: start.Add(step * time.Duration(n)).Truncate(time.Millisecond),
				Visitor: clicks.VisitorID(random.Uint64() | 1), Audience: audiences[n%len(audiences)],
			}
			binary.BigEndian.PutUint64(batch[i].ID[8:], uint64(count+n))
		}
		deliveries := 1
		if first/len(batch)%20 == 19 {
			deliveries = 2
		}
		for range deliveries {
			if _, err := store.Add(b.Context(), batch); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func timeStats(b *testing.B, store clicks.Store, code domain.Code, count int, from string) time.Duration {
	b.Helper()
	period, err := clicks.ParsePeriod(from, "", "Asia/Tokyo")
	if err != nil {
		b.Fatal(err)
	}
	began := time.Now()
	scope := clicks.Scope{Code: code, Period: period, Hourly: true}
	stats, err := clicks.Reader{Store: store}.Stats(b.Context(), scope, IgnoreVersions)
	took := time.Since(began)
	if err != nil || stats.Visitors != stats.Clicks || from == "" && stats.Clicks != int64(count) {
		b.Fatalf("%s has %d clicks and %d visitors, %v", code, stats.Clicks, stats.Visitors, err)
	}
	return took
}

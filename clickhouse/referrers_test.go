package clickhouse

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	driver "github.com/ClickHouse/clickhouse-go/v2"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
	"linkledger/internal/testing/services"
)

func TestAFloodOfReferrersIsGroupedOnDiskAndCountedExactly(t *testing.T) {
	db := open(t, services.StartClickHouse(t).URL)
	db.groupingBytes = 32 << 20
	_, err := db.Totals(t.Context(), nil) // It creates the tables.
	check(t, err)
	// Each referrer has one click, except that the first two have another at the far end.
	check(t, db.conn.Exec(t.Context(), `INSERT INTO click_events
		SELECT generateUUIDv4(), 'menu', fromUnixTimestamp64Milli(toInt64(1772323200000 + number)), 'shop', 0,
			rightPad(toString(1000000 + number % 150000), 253, 'x'), '', '', '', '', false, '', 0, '', 0
		FROM numbers(150002)`))
	var spills atomic.Int64
	ctx := driver.Context(t.Context(), driver.WithProfileEvents(func(events []driver.ProfileEvent) {
		for _, event := range events {
			if event.Name == "ExternalAggregationWritePart" {
				spills.Add(event.Value)
			}
		}
	}))
	period, err := clicks.ParsePeriod("", "", "")
	check(t, err)
	for range 2 {
		stats, err := clicks.Reader{Store: db}.Stats(ctx, clicks.Scope{Code: "menu", Period: period},
			storetest.IgnoreVersions)
		check(t, err)
		shares := stats.By[clicks.ByReferrer]
		got := strings.ReplaceAll(fmt.Sprint(stats.Clicks, shares[:3], shares[99:]), "x", "")
		const want = "150002 [{1000000 2} {1000001 2} {1000002 1}] [{1000099 1} {(other) 149900}]"
		if got != want || spills.Swap(0) == 0 {
			t.Errorf("got %s; want %s, grouped on disk", got, want)
		}
		check(t, db.RollUp(t.Context(), time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)))
	}
}

// peakOfQueries gives the most memory that the server reports for any one query of the work.
func peakOfQueries(ctx context.Context, work func(context.Context)) int64 {
	var peak atomic.Int64
	work(driver.Context(ctx, driver.WithProfileEvents(func(events []driver.ProfileEvent) {
		for _, event := range events {
			if event.Name == "MemoryTrackerPeakUsage" {
				peak.Store(max(peak.Load(), event.Value))
			}
		}
	})))
	return peak.Load()
}

func BenchmarkReferrers(b *testing.B) {
	start := func(b *testing.B) clicks.Store { return open(b, services.StartClickHouse(b).URL) }
	storetest.BenchmarkReferrers(b, start, peakOfQueries)
}

package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
	"linkledger/domain"
	"linkledger/internal/sqldb"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openAt(tb testing.TB, path string) *Store {
	tb.Helper()
	store := must(Open(tb.Context(), path))
	tb.Cleanup(func() { _ = store.Close() })
	return store
}

func TestCountingAndFilingHoldABoundedNumberOfReferrers(t *testing.T) {
	store := openAt(t, filepath.Join(t.TempDir(), "clicks.db"))
	const batchSize = 10_000
	for first := 0; first*250 < inboxBytes; first += batchSize {
		batch := make([]clicks.Click, batchSize)
		for i := range batch {
			batch[i] = clicks.Click{ID: uuid.New(), Code: "menu", Time: time.Now()}
			batch[i].ReferrerHost = clicks.Host(fmt.Sprintf("h%0249d", first+i))
		}
		must(store.Add(t.Context(), batch))
		if waiting := must(readState(t.Context(), store.db)).waiting; waiting*250 > inboxBytes {
			t.Fatalf("%d large clicks wait to be filed at once", waiting)
		}
	}
	scope := clicks.Scope{Code: "menu", Period: must(clicks.ParsePeriod("", "", ""))}
	if counts := must(store.Count(t.Context(), scope, storetest.IgnoreVersions)); len(counts) > 2*clicks.Top {
		t.Errorf("it held %d counts", len(counts))
	}
}

func TestAnOwnersCountReadsOnlyTheirLinks(t *testing.T) {
	store := openAt(t, filepath.Join(t.TempDir(), "clicks.db"))
	expectNoScan(t, store, clicks.Scope{Owner: "shop"})
	expectNoScan(t, store, clicks.Scope{Owner: "shop", Gained: []domain.Code{"menu"}})
}

func expectNoScan(t *testing.T, store *Store, scope clicks.Scope) {
	t.Helper()
	condition, owner, err := scopeCondition(scope)
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range []string{"click_blocks", "click_rollups"} {
		var unused int
		var step string
		query := "EXPLAIN QUERY PLAN SELECT * FROM " + table + " WHERE " + condition
		err := store.snapshot(t.Context(), func(tx *sql.Tx) error {
			return eachRow(t.Context(), tx, query, []any{owner}, []any{&unused, &unused, &unused, &step}, func() error {
				if strings.HasPrefix(step, "SCAN") && !strings.HasPrefix(step, "SCAN json_each") {
					t.Errorf("%s: %s", table, step)
				}
				return nil
			})
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFileWithNoTableOfLinksKeepsItsCounts(t *testing.T) {
	const firstStep = "migrations/001_clicks.sql"
	path := filepath.Join(t.TempDir(), "clicks.db")
	old := settings
	old.Migrations = &sqldb.Migrations{
		Files:        fstest.MapFS{firstStep: {Data: must(fs.ReadFile(migrations, firstStep))}},
		VersionTable: settings.Migrations.VersionTable,
	}
	db := must(old.Open(t.Context(), path))
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	filed := clicks.Encode([]clicks.Click{{ID: uuid.New(), Code: "new", Owner: "shop", Time: day}})
	must(db.ExecContext(t.Context(), "INSERT INTO click_blocks VALUES (1, 'new', 'shop', $1, $1, 1, $2)",
		day.UnixMilli(), filed))
	must(db.ExecContext(t.Context(), `INSERT INTO click_rollups VALUES
		('old', $1, 'shop', 0, '', '', '', '', '', 0, 5), ('old', $1, 'shop', 0, '', '', '', '', '', 1, 7)`,
		day.UnixMilli()))
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}

	store := openAt(t, path)
	expect := func(want string) {
		t.Helper()
		scope := clicks.Scope{Owner: "shop", Period: must(clicks.ParsePeriod("", "", ""))}
		stats := must(clicks.Reader{Store: store}.Stats(t.Context(), scope, storetest.IgnoreVersions))
		totals := must(store.Totals(t.Context(), []domain.Code{"new", "old"}))
		if got := fmt.Sprint(stats.Clicks, stats.BotClicks, totals); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect("6 7 map[new:1 old:5]")
	for _, count := range []int64{8, 2} {
		total := clicks.Total{TotalKey: clicks.TotalKey{Code: "old", Owner: "shop", Day: day}}
		total.Count = count
		if err := store.AddTotals(t.Context(), []clicks.Total{total}); err != nil {
			t.Fatal(err)
		}
		expect("9 7 map[new:1 old:8]")
	}
}

// peakHeap gives how far the live heap grew. SQLite's own page caches, which have a fixed size, are not in it.
func peakHeap(ctx context.Context, work func(context.Context)) int64 {
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	live := func() int64 {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64())
	}
	runtime.GC()
	before := live()
	peak := make(chan int64, 1)
	sampling, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		most := before
		for ; sampling.Err() == nil; time.Sleep(time.Millisecond) {
			most = max(most, live())
		}
		peak <- most
	}()
	work(ctx)
	stop()
	return <-peak - before
}

func BenchmarkReferrers(b *testing.B) {
	open := func(b *testing.B) clicks.Store { return openAt(b, filepath.Join(b.TempDir(), "clicks.db")) }
	storetest.BenchmarkReferrers(b, open, peakHeap)
}

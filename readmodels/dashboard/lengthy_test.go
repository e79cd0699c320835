package dashboard_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/dashboard/postgres"
	"linkledger/readmodels/dashboard/sqlite"
)

var lengthyLinks = flag.Int("lengthy", 5000, "how many lengthy links the search benchmark adds")

// hostile makes link i of an owner whose destinations are long and random. They are newer than every sample.
func hostile(i, length int) []domain.Event {
	random := rand.New(rand.NewPCG(1, uint64(i)))
	path := make([]byte, length)
	for j := range path {
		path[j] = byte('a' + random.IntN(26))
	}
	return []domain.Event{domain.LinkCreated{
		Code:      domain.Code(fmt.Sprint("hostile", i)),
		Owner:     "hostile",
		CreatedAt: time.Unix(int64(11e8+i), 0).UTC(),
		URL:       domain.Destination("https://long.example/" + string(path) + "/lengthy"),
	}}
}

// addLinks applies the events of count new links to the live tables.
func addLinks(tb testing.TB, tables *dashboard.Tables, count int, eventsOf func(int) []domain.Event) {
	tb.Helper()
	var batch []eventstore.Record
	for i := range count {
		events := eventsOf(i)
		link := domain.Link{}.Evolve(domain.Fact{Event: events[0]})
		batch = append(batch, testlog.Encode(tb, eventstore.LinkStream(link.Code), eventstore.NoStream, events...)...)
		if len(batch) < 2000 && i < count-1 {
			continue
		}
		progress, err := tables.Progress(tb.Context())
		if err != nil {
			tb.Fatal(err)
		}
		if err := tables.Apply(tb.Context(), progress.Bookmark, testlog.Place(progress.Bookmark, batch)); err != nil {
			tb.Fatal(err)
		}
		batch = nil
	}
}

// noVacuum is for SQLite, where nothing gathers statistics.
func noVacuum(context.Context) error { return nil }

func TestSearchIgnoresOtherOwnersLengthyLinks(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills a large dashboard")
	}
	t.Run("PostgreSQL", func(t *testing.T) {
		tables, err := postgres.Open(t.Context(), services.Postgres(t), "epoch", nil)
		if err != nil {
			t.Fatal(err)
		}
		expectUnaffected(t, tables, tables.CostOnPostgres, tables.Vacuum)
	})
	t.Run("SQLite", func(t *testing.T) {
		tables, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), "epoch", nil)
		if err != nil {
			t.Fatal(err)
		}
		expectUnaffected(t, tables, tables.CostOnSQLite, noVacuum)
	})
}

// expectUnaffected requires that owners' searches find as much, and touch about as many pages, after another owner
// has added many lengthy links: both before the planner knows of those, and after.
func expectUnaffected(t *testing.T, tables *dashboard.Tables, costOf costOfPage, vacuum func(context.Context) error) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { _ = tables.Close() })
	filters := []dashboard.Filter{
		{Owner: "owner0", Search: "zzqqzz"},
		{Owner: "owner0", Search: "lengthy"},
		{Owner: "owner0", Search: "site1234.example"},
		{Owner: "owner0", Search: "newsletter"},
		{Owner: "owner0", Search: "lengthy", Status: domain.StatusActive},
		{Owner: "owner0"},
		{Owner: "owner7", Search: "lengthy"},
	}
	measure := func() []dashboard.Cost {
		costs := make([]dashboard.Cost, len(filters))
		for i, filter := range filters {
			cost, err := costOf(t.Context(), filter, domain.Link{})
			check(err)
			costs[i] = cost
		}
		return costs
	}
	addLinks(t, tables, 20_000, sample)
	check(vacuum(t.Context()))
	before := measure()
	compare := func(when string) {
		for i, cost := range measure() {
			t.Logf("%s, %+v: %+v, and before %+v", when, filters[i], cost, before[i])
			// The indexes may have grown a level deeper.
			if cost.Rows != before[i].Rows || cost.Pages > before[i].Pages*3/2+10 {
				t.Errorf("%s, %+v: %+v, but before %+v", when, filters[i], cost, before[i])
			}
		}
	}
	addLinks(t, tables, 20_000, func(i int) []domain.Event { return hostile(i, 1100) })
	compare("with old statistics")
	check(vacuum(t.Context()))
	compare("with new statistics")
}

// BenchmarkSearchAmongLengthyLinks looks for an absent word, in one owner's links and in everyone's,
// before and after another owner adds links with 8,000-byte paths.
func BenchmarkSearchAmongLengthyLinks(b *testing.B) {
	b.Run("PostgreSQL", func(b *testing.B) {
		tables, err := postgres.Open(b.Context(), services.Postgres(b), "epoch", nil)
		if err != nil {
			b.Fatal(err)
		}
		benchmarkSearches(b, tables, tables.Vacuum)
	})
	b.Run("SQLite", func(b *testing.B) {
		tables, err := sqlite.Open(b.Context(), filepath.Join(b.TempDir(), "dashboard.db"), "epoch", nil)
		if err != nil {
			b.Fatal(err)
		}
		benchmarkSearches(b, tables, noVacuum)
	})
}

func benchmarkSearches(b *testing.B, tables *dashboard.Tables, vacuum func(context.Context) error) {
	b.Cleanup(func() { _ = tables.Close() })
	addLinks(b, tables, 20_000, sample)
	for _, count := range []int{0, *lengthyLinks} {
		addLinks(b, tables, count, func(i int) []domain.Event { return hostile(i, 8000) })
		if err := vacuum(b.Context()); err != nil {
			b.Fatal(err)
		}
		for _, owner := range []domain.OwnerID{"owner0", ""} {
			b.Run(fmt.Sprintf("lengthy=%d/owner=%s", count, owner), func(b *testing.B) {
				filter := dashboard.Filter{Owner: owner, Search: "absent-word"}
				for b.Loop() {
					rows, err := tables.CountFirstPage(b.Context(), filter)
					if rows != 0 || err != nil {
						b.Fatal(rows, err)
					}
				}
			})
		}
	}
}

package dashboard_test

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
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

var links = flag.Int("links", 40_000, "how many links the index test lists from")

// sample makes link i. One account owns half of the links, and a few are tagged rare, blocked or expired.
func sample(i int) []domain.Event {
	word := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))
	created := domain.LinkCreated{
		Code: domain.Code(
			word[:12],
		),
		Owner:     domain.OwnerID(fmt.Sprint("owner", i%2*(i%1000))),
		CreatedAt: time.Unix(int64(1e9+i), 0).UTC(),
		URL: domain.Destination(
			fmt.Sprintf("https://site%d.example/articles/%s?utm_source=newsletter", i%5000, word[12:28]),
		),
		Title: domain.Title("Article " + word[28:36]),
		Tags:  []domain.Tag{domain.Tag(fmt.Sprint("tag", i%10))},
	}
	// A quarter of the links lead to one domain. Another was much used once, and has been given up.
	if i%4 == 1 {
		created.URL = domain.Destination(fmt.Sprintf("https://n%d.common.example/%s", i%7, word[12:28]))
	} else if i < 400 && i > 10 {
		created.URL = domain.Destination("https://old.example/" + word[12:28])
	}
	switch i % 10_000 {
	case 0:
		created.Tags = []domain.Tag{"rare"}
	case 3:
		created.Code = created.Code.On("bolt")
	case 5:
		return []domain.Event{created, domain.LinkFallbackChanged{URL: "https://fallback.example/"}}
	case 9:
		return []domain.Event{created, domain.LinkStartChanged{StartsAt: new(time.Now().Add(time.Hour))}}
	case 2:
		created.ExpiresAt = created.CreatedAt.Add(time.Hour)
	case 6:
		created.URL += domain.Destination(strings.Repeat("x", 2000) + "lengthy")
	case 4:
		return []domain.Event{created, testlog.Blocked()}
	}
	// A tenth of the links have moved, and one has had a great many destinations.
	if i%10 == 7 {
		moved := domain.LinkRetargeted{URL: created.URL}
		created.URL = domain.Destination("https://moved.example/" + fmt.Sprint(i))
		return []domain.Event{created, moved}
	}
	if i == 8 {
		events := []domain.Event{created}
		for n := range 10_000 {
			url := domain.Destination(fmt.Sprintf("https://n%d.restless.example/", n))
			events = append(events, domain.LinkRetargeted{URL: url})
		}
		return events
	}
	return []domain.Event{created}
}

// It counts the pages that each list touches, which unlike its time does not depend on the machine.
func TestListsAndSearchesStayIndexed(t *testing.T) {
	t.Run("PostgreSQL", func(t *testing.T) {
		tables, err := postgres.Open(t.Context(), services.Postgres(t), "epoch", nil)
		if err != nil {
			t.Fatal(err)
		}
		expectIndexed(t, tables, tables.CostOnPostgres, 10)
		if err := tables.VacuumFormer(t.Context()); err != nil {
			t.Fatal(err)
		}
		expectPastIndexed(t, tables.CostOnPostgres, tables.OwnedPagesOnPostgres)
	})
	t.Run("SQLite", func(t *testing.T) {
		if testing.Short() {
			t.Skip("it fills a large dashboard")
		}
		tables, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), "epoch", nil)
		if err != nil {
			t.Fatal(err)
		}
		// FTS5 looks for each trigram in each of its segments, and every look counts, even at the same page.
		expectIndexed(t, tables, tables.CostOnSQLite, 2)
		expectPastIndexed(t, tables.CostOnSQLite, tables.OwnedPagesOnSQLite)
	})
}

type costOfPage func(ctx context.Context, filter dashboard.Filter, after domain.Link) (dashboard.Cost, error)

// expectIndexed requires that a list costs no more than a scan of the table, divided by saving.
func expectIndexed(t *testing.T, tables *dashboard.Tables, costOf costOfPage, saving int) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { _ = tables.Close() })
	draft, err := tables.NewDraft(t.Context())
	check(err)
	var at eventstore.Bookmark
	// The rare tag comes late, so that the planner's sample is sure to lack it.
	var batch, late []eventstore.Record
	var middle domain.Link
	for i := range *links {
		events := sample(i)
		link := domain.Link{}.Evolve(domain.Fact{Event: events[0]})
		if i == *links/2 {
			middle = link
		}
		records := testlog.Encode(t, eventstore.LinkStream(link.Code), eventstore.NoStream, events...)
		if link.Tags[0] == "rare" {
			late = append(late, records...)
		} else {
			batch = append(batch, records...)
		}
		if len(batch) >= 2000 || i == *links-1 && len(batch) > 0 {
			check(draft.Apply(t.Context(), at, testlog.Place(at, batch)))
			at, batch = batch[len(batch)-1].Bookmark(), nil
		}
	}
	check(draft.Finish(t.Context()))
	check(draft.Switch(t.Context(), at, func(context.Context) ([]eventstore.Record, error) { return nil, nil }))
	check(tables.Apply(t.Context(), at, testlog.Place(at, late)))

	for _, filter := range []dashboard.Filter{
		{},
		{Owner: "owner0"},
		{Owner: "owner7"},
		{EverOwnedBy: "owner7"},
		{Owner: "owner0", ExternalID: "zzqqzz"},
		{Tag: "tag3"},
		{Tag: "rare"},
		{Owner: "owner0", Tag: "rare"},
		{Tag: "zzqqzz"},
		{Status: domain.StatusActive},
		{Status: domain.StatusBlocked},
		{Status: domain.StatusExpired},
		{Owner: "owner0", Status: domain.StatusBlocked},
		{Status: domain.StatusScheduled},
		{ShortDomain: "bolt"},
		{ShortDomain: "zzqqzz", Owner: "owner0"},
		{ShortDomain: domain.DefaultShortDomain},
		{ShortDomain: domain.DefaultShortDomain, Owner: "owner7"},
		{ShortDomain: domain.DefaultShortDomain, Status: domain.StatusBlocked},
		{Domain: "fallback.example"},
		{Search: "newsletter"},
		{Search: "site1234.example"},
		{Search: string(middle.Code)},
		{Owner: "owner0", Search: string(middle.Title)},
		{Search: "zzqqzz"},
		{Search: "newsletter zzqqzz"},
		{Search: "xlengthy"},
		{Owner: "owner7", Search: "example"},
		{Domain: "common.example"},
		{Domain: "old.example"},
		{Domain: "site1234.example"},
		{Domain: "zzqqzz.example"},
		{Domain: "common.example", Search: "zzqqzz"},
	} {
		for _, after := range []domain.Link{{}, middle} {
			cost, err := costOf(t.Context(), filter, after)
			check(err)
			t.Logf("%+v, deep %v: %+v", filter, after.Exists(), cost)
			isAbsent := strings.Contains(fmt.Sprint(filter), "zzqqzz")
			limit := cost.TablePages / saving
			if filter.Domain != "" || filter.ShortDomain != "" && filter.Owner != "" {
				// A list by domain may spend a budget of rows, each on its own page, however small the table is.
				limit = cost.TablePages / 2
			}
			if cost.Pages > limit || (!after.Exists() && isAbsent != (cost.Rows == 0)) {
				t.Errorf("%+v, deep %v: %+v", filter, after.Exists(), cost)
			}
		}
	}
}

type pagesOfOwned func(ctx context.Context, owner domain.OwnerID, at time.Time) (int, error)

// expectPastIndexed requires that a list by the links' past costs what follows from its length, whatever the table's.
func expectPastIndexed(t *testing.T, costOf costOfPage, ownedPages pagesOfOwned) {
	type ledTo = dashboard.DestinationFilter
	for _, filter := range []dashboard.Filter{
		{EverLedTo: ledTo{Domain: "common.example"}},
		{EverLedTo: ledTo{Domain: "site1234.example"}},
		{EverLedTo: ledTo{Domain: "moved.example"}},
		{EverLedTo: ledTo{Domain: "restless.example"}},
		{EverLedTo: ledTo{Domain: "zzqqzz.example"}},
		{EverLedTo: ledTo{URL: "https://moved.example/17"}},
		{EverLedTo: ledTo{URL: "https://n17.restless.example/"}},
		{EverLedTo: ledTo{URL: "https://n1.common.example/zzqqzz"}},
		{EverLedTo: ledTo{URL: "https://moved.example/zzqqzz"}, Search: "newsletter"},
	} {
		cost, err := costOf(t.Context(), filter, domain.Link{})
		t.Logf("%+v: %+v", filter, cost)
		isAbsent := strings.Contains(fmt.Sprint(filter), "zzqqzz")
		if err != nil || cost.Pages > 600+80*cost.Rows || isAbsent != (cost.Rows == 0) {
			t.Errorf("%+v: %+v, %v", filter, cost, err)
		}
	}
	// Every link was issued just now, long after its time of creation, as an imported one is.
	for _, at := range []time.Time{time.Now().Add(-time.Hour), time.Now()} {
		if pages, err := ownedPages(t.Context(), "owner0", at); err != nil || pages > 100 {
			t.Errorf("an account's links at %v touch %d pages: %v", at, pages, err)
		}
	}
}

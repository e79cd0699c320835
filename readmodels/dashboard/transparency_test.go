package dashboard_test

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/dashboard/postgres"
	"linkledger/readmodels/dashboard/sqlite"
)

var blocks = flag.Int("blocks", 10_000, "how many blocks the test of transparency's cost counts from")

func minute(n int) time.Time { return time.Date(2030, 1, 1, 0, n, 0, 0, time.UTC) }

// blockEachMinute fills the tables with links that are each blocked, and unblocked a minute later.
func blockEachMinute(t *testing.T, tables *dashboard.Tables) {
	t.Helper()
	var records []eventstore.Record
	for i := range *blocks {
		code, block := domain.Code(fmt.Sprint("link", i)), testlog.Blocked()
		lift := domain.LinkUnblocked{BlockIDs: []domain.BlockID{block.BlockID}}
		for revision, event := range []domain.Event{testlog.Created(code), block, lift} {
			record, err := eventstore.Encode(eventstore.Envelope{
				ID:       uuid.New(),
				Stream:   eventstore.LinkStream(code),
				Revision: domain.Revision(revision),
				Time:     minute(i + revision),
			}, event)
			if err != nil {
				t.Fatal(err)
			}
			records = append(records, record)
		}
	}
	var from eventstore.Bookmark
	for batch := range slices.Chunk(records, 6000) {
		if err := tables.Apply(t.Context(), from, testlog.Place(from, batch)); err != nil {
			t.Fatal(err)
		}
		from = batch[len(batch)-1].Bookmark()
	}
}

type pageCounter func(ctx context.Context, start, end time.Time) (int, error)

func expectCostFollowsPeriod(t *testing.T, tables *dashboard.Tables, count pageCounter) {
	t.Helper()
	t.Cleanup(func() { _ = tables.Close() })
	blockEachMinute(t, tables)
	pagesOf := func(first, minutes int) int {
		began := time.Now()
		pages, err := count(t.Context(), minute(first), minute(first+minutes))
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%d minutes took %d pages, in %s", minutes, pages, time.Since(began))
		return pages
	}
	if short, whole := pagesOf(*blocks/2, 20), pagesOf(0, *blocks+2); short*10 > whole {
		t.Errorf("20 of %d blocks took %d pages, and all of them %d", *blocks, short, whole)
	}
}

func TestTheCostOfTransparencyFollowsItsPeriod(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills a large dashboard")
	}
	t.Run("PostgreSQL", func(t *testing.T) {
		tables, err := postgres.Open(t.Context(), services.Postgres(t), "epoch", nil)
		if err != nil {
			t.Fatal(err)
		}
		expectCostFollowsPeriod(t, tables, tables.TransparencyPagesOnPostgres)
	})
	t.Run("SQLite", func(t *testing.T) {
		tables, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), "epoch", nil)
		if err != nil {
			t.Fatal(err)
		}
		expectCostFollowsPeriod(t, tables, tables.TransparencyPagesOnSQLite)
	})
}

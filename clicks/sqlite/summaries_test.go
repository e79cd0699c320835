package sqlite

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
)

func TestASummarisedDayIsCountedWithoutItsBlocks(t *testing.T) {
	store := openAt(t, filepath.Join(t.TempDir(), "clicks.db"))
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	batch := make([]clicks.Click, clicks.MinSummarised)
	for i := range batch {
		batch[i] = clicks.Click{ID: uuid.New(), Code: "menu", Time: noon}
	}
	must(store.Add(t.Context(), batch))
	must(store.Totals(t.Context(), nil)) // It files the inbox.
	if err := store.Summarise(t.Context(), noon.AddDate(0, 0, 1)); err != nil {
		t.Fatal(err)
	}
	must(store.db.ExecContext(t.Context(), "UPDATE click_blocks SET payload = 'unreadable'"))
	scope := clicks.Scope{Code: "menu", Period: must(clicks.ParsePeriod("", "", ""))}
	stats, err := clicks.Reader{Store: store}.Stats(t.Context(), scope, storetest.IgnoreVersions)
	if err != nil || stats.Clicks != clicks.MinSummarised {
		t.Errorf("got %d clicks, %v", stats.Clicks, err)
	}
}

func TestASummaryStandsForItsDaysTotals(t *testing.T) {
	store := openAt(t, filepath.Join(t.TempDir(), "clicks.db"))
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	batch := make([]clicks.Click, clicks.MinSummarised)
	for i := range batch {
		batch[i] = clicks.Click{ID: uuid.New(), Code: "menu", Time: noon, Audience: clicks.Audience{Bot: true}}
	}
	must(store.Add(t.Context(), batch))
	must(store.Totals(t.Context(), nil))
	later := noon.Add(36 * time.Hour)
	if err := errors.Join(store.Summarise(t.Context(), later), store.RollUp(t.Context(), later)); err != nil {
		t.Fatal(err)
	}
	must(store.db.ExecContext(t.Context(), "UPDATE click_rollups SET total = 1"))
	scope := clicks.Scope{Code: "menu", Period: must(clicks.ParsePeriod("", "", ""))}
	stats, err := clicks.Reader{Store: store}.Stats(t.Context(), scope, storetest.IgnoreVersions)
	if err != nil || stats.BotClicks != clicks.MinSummarised {
		t.Errorf("got %d bots, %v", stats.BotClicks, err)
	}
}

func TestVisitorsPastTheLimitOfMemoryAreStillCountedOnce(t *testing.T) {
	store := openAt(t, filepath.Join(t.TempDir(), "clicks.db"))
	firsts := 0
	err := store.snapshot(t.Context(), func(tx *sql.Tx) error {
		set := newVisitorSet(tx)
		set.limit = 3
		for i := range 60 {
			// Each of two days has ten visitors, who come three times.
			click := clicks.Click{Code: "menu", Time: time.Unix(int64(i/30)*86_400, 0), Visitor: 1 << 63}
			click.Visitor += clicks.VisitorID(i % 10)
			if must(set.add(t.Context(), &click)) {
				firsts++
			}
		}
		return nil
	})
	if err != nil || firsts != 20 {
		t.Errorf("got %d visitors, %v", firsts, err)
	}
}

func BenchmarkBusyLink(b *testing.B) {
	storetest.BenchmarkBusyLink(b, openAt(b, filepath.Join(b.TempDir(), "clicks.db")))
}

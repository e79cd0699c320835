package clickhouse

import (
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
	"linkledger/internal/testing/services"
)

func TestEachSummaryIsUsedUntilItsSpanHasALateClick(t *testing.T) {
	t.Parallel()
	db, _ := start(t)
	midnight := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	add := func(count int, at time.Time) {
		batch := make([]clicks.Click, count)
		for i := range batch {
			batch[i] = clicks.Click{ID: uuid.New(), Code: "menu", Time: at}
		}
		_, err := db.Add(t.Context(), batch)
		check(t, err)
	}
	period, err := clicks.ParsePeriod("", "", "")
	check(t, err)
	expectSpans := func(want string) {
		t.Helper()
		plan, err := db.planSummaries(t.Context(), clicks.Scope{Code: "menu", Period: period})
		check(t, err)
		got := ""
		for _, s := range plan.spans() {
			got += s.span().start.UTC().Format("2 15:04 ") + s.span().end.Sub(s.span().start).String() + "; "
		}
		if got != want {
			t.Errorf("the summaries in use are %q, want %q", got, want)
		}
	}
	for _, offset := range []time.Duration{-5 * time.Hour, 0, time.Hour, 80 * time.Minute} {
		add(clicks.MinSummarised, midnight.Add(offset))
	}
	check(t, db.Summarise(t.Context(), midnight.Add(81*time.Minute)))
	expectSpans("1 00:00 24h0m0s; 2 00:00 1h0m0s; 2 01:00 15m0s; ")
	add(1, midnight.Add(-time.Hour))
	expectSpans("1 19:00 1h0m0s; 2 00:00 1h0m0s; 2 01:00 15m0s; ")
	check(t, db.Summarise(t.Context(), midnight.Add(81*time.Minute)))
	expectSpans("1 00:00 24h0m0s; 2 00:00 1h0m0s; 2 01:00 15m0s; ")
	check(t, db.RollUp(t.Context(), midnight))
	expectSpans("1 00:00 24h0m0s; 2 00:00 1h0m0s; 2 01:00 15m0s; ")
}

func TestProcessesAgreeOnTheDaysKeyAndAnExpiredOneIsDestroyed(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	server.Query("INSERT INTO visitor_keys (day, key) VALUES ('2026-03-01', 'old')")
	storetest.RunKeyStore(t, db, open(t, server.URL))
	expect(t, server, "SELECT count() FROM visitor_keys WHERE day = '2026-03-01'", "0")
}

func BenchmarkBusyLink(b *testing.B) {
	storetest.BenchmarkBusyLink(b, open(b, services.StartClickHouse(b).URL))
}

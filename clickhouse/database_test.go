package clickhouse

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
	"linkledger/internal/testing/services"
)

func open(t testing.TB, url string) *Database {
	t.Helper()
	db, err := Open(url)
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start gives a new server with the schema, and with merges stopped, so that no answer can rely on them.
func start(t *testing.T) (*Database, *services.ClickHouse) {
	t.Helper()
	server := services.StartClickHouse(t)
	db := open(t, server.URL)
	check(t, db.use(t.Context(), func() error { return nil }))
	server.Query("SYSTEM STOP MERGES")
	return db, server
}

func expect(t *testing.T, server *services.ClickHouse, query, want string) {
	t.Helper()
	if got := server.Query(query); got != want {
		t.Errorf("%s gave\n%s\nwant\n%s", query, got, want)
	}
}

func TestContract(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T) clicks.Store {
		db, _ := start(t)
		return db
	})
}

func TestTheViewsAreRightAfterEveryStepOfARollUp(t *testing.T) {
	t.Parallel()
	db, server := start(t)
	var batch []clicks.Click
	for i := range 10 {
		batch = append(
			batch,
			clicks.Click{
				ID:       uuid.New(),
				Code:     "menu",
				Time:     time.Date(2026, 3, 1+i%2, 12, 0, 0, 0, time.UTC),
				Audience: clicks.Audience{Bot: i < 2},
			},
		)
	}
	for _, part := range [][]clicks.Click{batch, batch[3:8]} {
		_, err := db.Add(t.Context(), part)
		check(t, err)
	}
	expectCounts := func(single string) {
		t.Helper()
		expect(t, server, "SELECT count() FROM clicks", single)
		expect(
			t,
			server,
			"SELECT day, clicks, bot_clicks FROM clicks_daily WHERE code = 'menu' ORDER BY day",
			"2026-03-01\t4\t1\n2026-03-02\t4\t1",
		)
	}
	expectCounts("10")
	// A job that crashed before it moved the boundary left totals, and smaller ones than there are now.
	server.Query("INSERT INTO click_rollups (code, day, total) VALUES ('menu', '2026-03-01', 3)")
	expectCounts("10")
	var jobs sync.WaitGroup
	for range 2 {
		jobs.Go(func() {
			if err := open(t, server.URL).RollUp(t.Context(), time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)); err != nil {
				t.Error(err)
			}
		})
	}
	jobs.Wait()
	expectCounts("5")
	expect(t, server, "SELECT count() FROM click_events WHERE time < '2026-03-02'", "0")
	// An insert that was already under way when the boundary moved.
	server.Query(
		"INSERT INTO click_events (event_id, code, time) VALUES (generateUUIDv4(), 'menu', '2026-03-01 12:00:00')",
	)
	expectCounts("5")
}

func TestAnOutageIsAnErrorAndEndsByItself(t *testing.T) {
	t.Parallel()
	server := services.StartClickHouse(t)
	server.Kill()
	db := open(t, server.URL)
	batch := []clicks.Click{{ID: uuid.New(), Code: "menu", Time: time.Now()}}
	if _, err := db.Add(t.Context(), batch); !errors.Is(err, clicks.ErrUnavailable) {
		t.Errorf("with the server down: %v", err)
	}
	server.Start()
	_, err := db.Add(t.Context(), batch)
	check(t, err)
	server.Kill()
	server.Start()
	expect(t, server, "SELECT code FROM clicks", "menu")

	server.Query("INSERT INTO linkledger_schema VALUES (999)")
	if _, err := open(t, server.URL).Add(t.Context(), batch); err == nil {
		t.Error("a newer release's tables were written to")
	}
}

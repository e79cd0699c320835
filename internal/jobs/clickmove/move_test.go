package clickmove

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clickhouse"
	"linkledger/clicks"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func day(number int) time.Time { return time.Date(2026, 3, number, 0, 0, 0, 0, time.UTC) }

func clickOn(code domain.Code, dayNumber int) clicks.Click {
	return clicks.Click{ID: uuid.New(), Code: code, Owner: "shop", Time: day(dayNumber).Add(time.Hour)}
}

// setUp makes a file with no record of its log. menu has a click on each of the days 1 to 6, of which the first two
// are rolled up, and sale has one. The log "ours" has both links, and they are owner's.
func setUp(t *testing.T, into Target, owner domain.OwnerID) Config {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "clicks.db")
	file, err := sqliteclicks.Open(t.Context(), path)
	check(t, err)
	batch := []clicks.Click{clickOn("sale", 6)}
	for number := 1; number <= 6; number++ {
		batch = append(batch, clickOn("menu", number))
	}
	_, err = file.Add(t.Context(), batch)
	check(t, errors.Join(err, file.RollUp(t.Context(), day(3)), file.Close()))

	table, err := sidetable.OpenSQLite(t.Context(), filepath.Join(dir, "side.db"))
	check(t, err)
	t.Cleanup(func() { _ = table.Close() })
	log := testlog.New(t)
	log.WriteStream(eventstore.EpochStream, domain.LogStarted{Epoch: "ours", PermutationKey: "key"})
	for _, code := range []domain.Code{"menu", "sale"} {
		created := testlog.Created(code)
		created.Owner = owner
		log.Write(code, created)
	}
	return Config{
		Path: path, Into: into, Register: Register{Side: table, Epoch: "ours", InUse: ClickHouse},
		CheckLog: func(ctx context.Context, store clicks.IdentifiedStore) error {
			return recovery.CheckClickStore(ctx, log, store)
		},
		Lock:   func() (io.Closer, error) { return io.NopCloser(nil), nil },
		Logger: slog.New(slog.DiscardHandler),
	}
}

func startClickHouse(t *testing.T) *clickhouse.Database {
	t.Helper()
	db, err := clickhouse.Open(services.StartClickHouse(t).URL)
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func expectTotals(t *testing.T, store clicks.Store, want map[domain.Code]int64) {
	t.Helper()
	got, err := store.Totals(t.Context(), []domain.Code{"menu", "sale"})
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("the totals are %v, %v; want %v", got, err, want)
	}
}

// A faultyStore has another Add.
type faultyStore struct {
	Target
	add func(context.Context, []clicks.Click) error
}

func (s faultyStore) Add(ctx context.Context, batch []clicks.Click) (int, error) {
	return 0, s.add(ctx, batch)
}

func TestAMoveThatGoesWrongKeepsTheFileAndCountsOnceInTheEnd(t *testing.T) {
	t.Parallel()
	db := startClickHouse(t)
	config := setUp(t, db, "shop")
	// ClickHouse has a click of its own, and a later boundary than the file.
	_, err := db.Add(t.Context(), []clicks.Click{clickOn("menu", 6)})
	check(t, errors.Join(err, db.RollUp(t.Context(), day(4))))

	for _, fault := range []struct {
		name string
		add  func(context.Context, []clicks.Click) error
	}{
		{"the clicks vanish", func(context.Context, []clicks.Click) error { return nil }},
		{"a roll-up comes between", func(ctx context.Context, batch []clicks.Click) error {
			check(t, db.RollUp(ctx, day(5)))
			_, err := db.Add(ctx, batch)
			return err
		}},
		{"the answer is lost", func(ctx context.Context, batch []clicks.Click) error {
			_, err := db.Add(ctx, batch)
			check(t, err)
			return clicks.ErrUnavailable
		}},
	} {
		config.Into = faultyStore{db, fault.add}
		move := New(config)
		err := move.try(t.Context())
		if err == nil || !move.fileExists() || !move.HoldsClicks(t.Context()) ||
			!config.Register.HoldsClicks(t.Context()) {
			t.Fatalf("when %s: got %v, and the file must stay and be known to hold clicks", fault.name, err)
		}
	}

	config.Into = db
	move := New(config)
	move.Run(t.Context())
	expectTotals(t, db, map[domain.Code]int64{"menu": 7, "sale": 1})
	if move.fileExists() || move.HoldsClicks(t.Context()) || config.Register.HoldsClicks(t.Context()) {
		t.Error("the file is still there, or is still said to hold clicks")
	}
	backOnSQLite := config.Register
	backOnSQLite.InUse = SQLite
	if !backOnSQLite.HoldsClicks(t.Context()) {
		t.Error("a process on SQLite would not know that the clicks are in ClickHouse")
	}
}

func TestADayThatBothStoresCountedIsAddedUpOnce(t *testing.T) {
	t.Parallel()
	db := startClickHouse(t)
	config := setUp(t, db, "shop")
	// The file has day 2 as a total, and day 6 as single clicks.
	_, err := db.Add(t.Context(), []clicks.Click{clickOn("menu", 2), clickOn("menu", 6), clickOn("menu", 6)})
	check(t, errors.Join(err, db.RollUp(t.Context(), day(9))))

	// The first try ends after its copy, as in a crash.
	file, err := sqliteclicks.Open(t.Context(), config.Path)
	check(t, err)
	_, err = New(config).checkAndCopy(t.Context(), file)
	check(t, errors.Join(err, file.Close()))

	check(t, New(config).try(t.Context()))
	expectTotals(t, db, map[domain.Code]int64{"menu": 9, "sale": 1})
	if left, _ := filepath.Glob(config.Path + "*"); len(left) > 0 {
		t.Errorf("the move left %v", left)
	}
}

func TestClicksThatWereRestoredEarlierCountOnceAndTheirFileIsKept(t *testing.T) {
	t.Parallel()
	db := startClickHouse(t)
	config := setUp(t, db, "shop")
	file, err := sqliteclicks.Open(t.Context(), config.Path)
	check(t, err)
	_, err = copyClicks(t.Context(), file, db)
	check(t, errors.Join(err, file.Close(), db.RollUp(t.Context(), day(9))))

	move := New(config)
	check(t, move.try(t.Context()))
	expectTotals(t, db, map[domain.Code]int64{"menu": 6, "sale": 1})
	kept, _ := filepath.Glob(config.Path + ".moved-*")
	if move.fileExists() || len(kept) != 1 {
		t.Fatalf("the file must be set aside; found %v", kept)
	}
	file, err = sqliteclicks.Open(t.Context(), kept[0])
	check(t, err)
	expectTotals(t, file, map[domain.Code]int64{"menu": 6, "sale": 1})
	check(t, file.Close())
}

func TestAnotherLogsFileIsLeftAlone(t *testing.T) {
	t.Parallel()
	db := startClickHouse(t)
	unrecorded := setUp(t, db, "someone else")
	recorded := setUp(t, db, "shop")
	file, err := sqliteclicks.Open(t.Context(), recorded.Path)
	check(t, err)
	check(t, errors.Join(file.RecordLog(t.Context(), "theirs"), file.Close()))

	for _, config := range []Config{unrecorded, recorded} {
		move := New(config)
		move.Run(t.Context())
		_, err := os.Stat(config.Path)
		if err != nil || !move.FoundOtherLog() || move.HoldsClicks(t.Context()) ||
			config.Register.HoldsClicks(t.Context()) {
			t.Errorf("the file must stay, and count for nothing: %v", err)
		}
	}
	expectTotals(t, db, map[domain.Code]int64{})
}

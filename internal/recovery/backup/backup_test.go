package backup

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

const day = 24 * time.Hour

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type stores struct {
	log    testlog.Log
	side   *sidetable.Table
	clicks *sqliteclicks.Store
}

func (s stores) source() Source { return Source{Log: s.log, Side: s.side, Clicks: s.clicks} }
func (s stores) target() Target { return Target{Log: s.log.Store, Side: s.side, Clicks: s.clicks} }

func empty(t testing.TB) stores {
	t.Helper()
	table, err := sidetable.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "side.db"))
	check(t, err)
	store, err := sqliteclicks.Open(t.Context(), filepath.Join(t.TempDir(), "clicks.db"))
	check(t, err)
	t.Cleanup(func() { _, _ = table.Close(), store.Close() })
	return stores{testlog.New(t), table, store}
}

func today() time.Time { return time.Now().UTC().Truncate(day) }

// filled has five events, a contact, cursors and six clicks, of which two are rolled up.
func filled(t testing.TB) stores {
	t.Helper()
	s, ctx := empty(t), t.Context()
	s.log.WriteStream(eventstore.EpochStream, domain.LogStarted{Epoch: "old", PermutationKey: "key"})
	s.log.WriteStream(eventstore.IDStream, domain.IDBlockReserved{Count: 10_000})
	s.log.Write("menu", testlog.Created("menu"))
	s.log.Write("shop", testlog.Created("shop"))
	s.log.Write("menu", testlog.Blocked())
	check(t, s.side.Put(ctx, "contact/r1", "tipster"))
	check(t, s.side.PutCursor(ctx, "hook", "old", s.log.All(eventstore.Position{})[3].Bookmark()))
	check(t, s.side.PutCursor(ctx, "lost", "old", eventstore.Bookmark{Stream: "link-menu", EventID: uuid.New()}))
	check(t, s.side.PutCursor(ctx, "new", "old", eventstore.Bookmark{Position: eventstore.Position{Commit: 2}}))
	for _, age := range []int{9, 9, 5, 5, 4, 1} {
		_, err := s.clicks.Add(
			ctx,
			[]clicks.Click{
				{
					ID:       uuid.New(),
					Code:     "menu",
					Owner:    "shop",
					Time:     today().AddDate(0, 0, -age),
					Audience: clicks.Audience{Country: "GB"},
				},
			},
		)
		check(t, err)
	}
	check(t, s.clicks.RollUp(ctx, today().Add(-7*day)))
	return s
}

func written(t testing.TB, from stores) []byte {
	t.Helper()
	var out bytes.Buffer
	_, err := Write(t.Context(), &out, from.source(), time.Now(), nil)
	check(t, err)
	return out.Bytes()
}

func read(t testing.TB, content []byte) (*File, error) {
	t.Helper()
	return Check(t.Context(), bytes.NewReader(content), int64(len(content)), nil, nil)
}

func backUp(t testing.TB, from stores) *File {
	t.Helper()
	file, err := read(t, written(t, from))
	check(t, err)
	return file
}

func expectClicks(t *testing.T, store clicks.Store) {
	t.Helper()
	if totals, err := store.Totals(t.Context(), []domain.Code{"menu"}); totals["menu"] != 6 {
		t.Errorf("the totals are %v, %v", totals, err)
	}
}

func sameBytes(a, b eventstore.Record) bool {
	return sameEvent(a, b) && bytes.Equal(a.Private, b.Private)
}

func expectRestored(t *testing.T, from, into stores, file *File) {
	t.Helper()
	want, got := from.log.All(eventstore.Position{}), into.log.All(eventstore.Position{})
	if len(got) != len(want)+3 || !slices.EqualFunc(want, got[:len(want)], sameBytes) {
		t.Fatalf("%d events were restored as %d, or changed", len(want), len(got))
	}
	started, _, err := eventstore.LoadLast[domain.LogStarted](t.Context(), into.log, eventstore.EpochStream)
	if err != nil || started.Epoch == "old" || started.PermutationKey != "key" ||
		!started.RestoredFrom.Equal(file.Time) {
		t.Errorf("the log goes on with %v, %v", started, err)
	}
	cursors, err := into.side.Cursors(t.Context(), started.Epoch)
	if len(cursors) != 1 || cursors["hook"] != got[3].Bookmark() {
		t.Errorf("the cursors are %v, %v", cursors, err)
	}
	if contact, err := into.side.Get(t.Context(), "contact/r1"); contact != "tipster" {
		t.Errorf("the contact is %q, %v", contact, err)
	}
	deliveries, err := eventstore.Load[domain.Deliveries](t.Context(), into.log, eventstore.DeliveryStream)
	if !deliveries.Paused() {
		t.Errorf("deliveries are not paused: %v", err)
	}
	expectClicks(t, into.clicks)
	check(t, checkFinished(t.Context(), into.log, into.side))
}

func TestTheMarginGrowsWithAgeAndTimeNeverGoesBack(t *testing.T) {
	from := filled(t)
	file := backUp(t, from)
	skipped := map[time.Duration]domain.ID{
		-day:           1_001_000_000,
		time.Hour:      1_019_000_000,
		50 * 365 * day: (domain.IDSpace - 10_000) / 2,
	}
	for age, want := range skipped {
		into := empty(t)
		_, err := file.Restore(t.Context(), into.target(), file.Time.Add(age), nil)
		check(t, err)
		expectRestored(t, from, into, file)
		block, last, err := eventstore.LoadLast[domain.IDBlockReserved](t.Context(), into.log, eventstore.IDStream)
		if block.First != 10_000 || block.Count != want || last.Time.Before(file.newest[eventstore.IDStream].Time) {
			t.Errorf("at an age of %s the margin is %v at %s, %v", age, block, last.Time, err)
		}
	}
}

var errInterrupted = errors.New("interrupted")

// A failingLog takes only so many appends.
type failingLog struct {
	eventstore.Store
	left int
}

func (f *failingLog) AppendMany(ctx context.Context, records []eventstore.Record) error {
	taken := min(f.left, len(records))
	f.left -= taken
	if err := f.Store.AppendMany(ctx, records[:taken]); err != nil || taken == len(records) {
		return err
	}
	return errInterrupted
}

type failingClicks struct{ clicks.Importer }

func (failingClicks) Add(context.Context, []clicks.Click) (int, error) { return 0, errInterrupted }

// interrupted gives stores whose restore stopped after some appends, or else at its last clicks.
func interrupted(t *testing.T, file *File, appends int) stores {
	t.Helper()
	into := empty(t)
	failing := Target{Log: &failingLog{into.log, appends}, Side: into.side, Clicks: failingClicks{into.clicks}}
	_, err := file.Restore(t.Context(), failing, time.Now(), nil)
	if !errors.Is(err, errInterrupted) ||
		!errors.Is(checkFinished(t.Context(), into.log, into.side), recovery.ErrUnfinishedRestore) {
		t.Fatalf("the restore ended with %v, or left no marker", err)
	}
	return into
}

func TestRestoreResumes(t *testing.T) {
	from := filled(t)
	file := backUp(t, from)
	for appends := range 9 {
		into := interrupted(t, file, appends)
		_, err := Write(t.Context(), io.Discard, into.source(), time.Now(), nil)
		if !errors.Is(err, recovery.ErrUnfinishedRestore) {
			t.Errorf("a backup of half a restore gave %v", err)
		}
		_, err = file.Restore(t.Context(), into.target(), time.Now().Add(time.Hour), nil)
		check(t, err)
		expectRestored(t, from, into, file)
	}
}

func TestARestoreThatIsMarkedOnlyInTheSideTableResumes(t *testing.T) {
	from := filled(t)
	file := backUp(t, from)
	into := interrupted(t, file, 3)
	check(t, into.log.MarkRestore(t.Context(), ""))
	check(t, into.side.Put(t.Context(), sidetable.UnfinishedRestoreKey, file.SHA256))
	_, err := file.Restore(t.Context(), into.target(), time.Now(), nil)
	check(t, err)
	expectRestored(t, from, into, file)
}

func TestRestoreRefusesOtherData(t *testing.T) {
	from := filled(t)
	file := backUp(t, from)
	cases := map[string]stores{"the source": from, "another backup": interrupted(t, backUp(t, filled(t)), 2)}
	for _, appends := range []int{0, 3, 5, 8} {
		into := interrupted(t, file, appends)
		into.log.Write("other", testlog.Created("other"))
		cases[fmt.Sprint("a stranger after ", appends)] = into
	}
	for name, into := range cases {
		before, marked := len(into.log.All(eventstore.Position{})), checkFinished(t.Context(), into.log, into.side)
		if _, err := file.Restore(t.Context(), into.target(), time.Now(), nil); !errors.Is(err, errOtherData) {
			t.Errorf("%s: %v", name, err)
		}
		if len(into.log.All(eventstore.Position{})) != before ||
			!errors.Is(checkFinished(t.Context(), into.log, into.side), marked) {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	content := written(t, filled(t))
	whole, err := read(t, content)
	check(t, err)
	for i := range content {
		if _, err := read(t, content[:i]); err == nil {
			t.Errorf("the first %d bytes passed", i)
		}
		flipped := slices.Clone(content)
		flipped[i] ^= 0x10
		// A few bits, such as those of gzip's own date, restoreCursor nothing.
		if file, err := read(t, flipped); err == nil && file.SHA256 != whole.SHA256 {
			t.Errorf("a change to byte %d passed", i)
		}
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	check(t, err)
	plain, err := io.ReadAll(unzipped)
	check(t, err)
	text := string(plain)
	for want, changed := range map[string]string{
		"does not match":      strings.Replace(text, "tipster", "someone", 1),
		"newer release":       strings.Replace(text, `"version":1`, `"version":3`, 1),
		"not a Linkledger":    strings.Replace(text, formatName, "other", 1),
		"no known kind":       strings.Replace(text, `{"row"`, `{"other"`, 1),
		"no trailer":          text[:strings.LastIndex(text[:len(text)-1], "\n")],
		"follows the trailer": text + text,
	} {
		var out bytes.Buffer
		zipped := gzip.NewWriter(&out)
		_, err := io.WriteString(zipped, changed)
		check(t, errors.Join(err, zipped.Close()))
		if _, err := read(t, out.Bytes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSaveIsPrivateAndReplacesOnlyABackup(t *testing.T) {
	from, path := filled(t), filepath.Join(t.TempDir(), "backup")
	for range 2 {
		_, err := Save(t.Context(), path, from.source(), time.Now(), nil)
		check(t, err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
	check(t, os.WriteFile(path, []byte("notes"), 0o600))
	if _, err := Save(t.Context(), path, from.source(), time.Now(), nil); err == nil {
		t.Error("another file was replaced")
	}
}

func TestClicksGoIntoEitherStoreOnce(t *testing.T) {
	file := backUp(t, filled(t))
	for name, open := range map[string]func(*testing.T) clicks.Importer{
		"sqlite": func(t *testing.T) clicks.Importer { return empty(t).clicks },
		"clickhouse": func(t *testing.T) clicks.Importer {
			db, err := clickhouse.Open(services.StartClickHouse(t).URL)
			check(t, err)
			t.Cleanup(func() { _ = db.Close() })
			return db
		},
	} {
		boundaries := map[string]time.Time{"new": time.Unix(0, 0), "with a later boundary": today().Add(-2 * day)}
		for state, boundary := range boundaries {
			t.Run(name+" "+state, func(t *testing.T) {
				t.Parallel()
				into := open(t)
				check(t, into.RollUp(t.Context(), boundary))
				for range 2 {
					check(t, file.restoreClicks(t.Context(), into, nil))
					expectClicks(t, into)
				}
			})
		}
	}
}

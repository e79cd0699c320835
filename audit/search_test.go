package audit_test

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/audit"
	"linkledger/audit/postgres"
	"linkledger/audit/sqlite"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
)

// A countingLog counts the records that are read from it in order.
type countingLog struct {
	testlog.Log
	read int
}

func (l *countingLog) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	records, err := l.Log.ReadAll(ctx, after, limit)
	l.read += len(records)
	return records, err
}

const searchedEvents = 3000

func second(n int) time.Time { return time.Unix(2e9+int64(n), 0).UTC() }

type searchFixture struct {
	t         *testing.T
	log       *countingLog
	tree      *audit.Tree
	envelopes []eventstore.Envelope
}

// newSearchFixture writes an event a second, by clocks that differ. Every thousandth is a block by another actor.
func newSearchFixture(t *testing.T, tree *audit.Tree) *searchFixture {
	f := &searchFixture{t: t, log: &countingLog{Log: testlog.New(t)}, tree: tree}
	t.Cleanup(func() { _ = tree.Close() })
	random := rand.New(rand.NewPCG(1, 2))
	var records []eventstore.Record
	for i := range searchedEvents {
		code := domain.Code(fmt.Sprint("c", i))
		var event domain.Event = testlog.Created(code)
		job := domain.JobSetup
		if i%1000 == 999 {
			event, job = testlog.Blocked(), domain.JobScan
		}
		envelope := eventstore.Envelope{
			ID: uuid.New(), Stream: eventstore.LinkStream(code), Type: event.Type(), Actor: job.Actor(),
			Time: second(i + random.IntN(100)),
		}
		f.envelopes = append(f.envelopes, envelope)
		records = append(records, must(eventstore.Encode(envelope, event)))
	}
	f.check(f.log.AppendMany(t.Context(), records))
	return f
}

func (f *searchFixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// project applies up to count more events, in batches that end inside chunks.
func (f *searchFixture) project(count int) {
	at := must(f.tree.Progress(f.t.Context())).Bookmark
	for batch := range slices.Chunk(must(f.log.ReadAll(f.t.Context(), at.Position, count)), 150) {
		f.check(f.tree.Apply(f.t.Context(), at, batch))
		at = batch[len(batch)-1].Bookmark()
	}
}

// expectAnswers compares searches with the events written. It gives the most records that one of them read.
func (f *searchFixture) expectAnswers() (mostRead int) {
	f.t.Helper()
	for _, filter := range []audit.Filter{
		{Type: "LinkPurged"},
		{Type: "LinkBlocked"},
		{Actor: "nobody"},
		{Link: "c1500"},
		{Link: "c999", Actor: "scan"},
		{Account: "nobody"},
		{Actor: "scan"},
		{Actor: "setup", Type: "LinkBlocked"},
		{Actor: "scan", From: second(1500)},
		{From: second(1500), To: second(1560)},
		{From: second(1500), To: second(1501), Type: "LinkCreated"},
		{From: second(searchedEvents + 20)},
		{From: second(2 * searchedEvents)},
		{To: second(70)},
		{To: second(-1)},
	} {
		var want []uuid.UUID
		for _, e := range f.envelopes {
			inPeriod := !e.Time.Before(filter.From) && (filter.To.IsZero() || e.Time.Before(filter.To))
			isAbout := filter.Account == "" && (filter.Link == "" || e.Stream == eventstore.LinkStream(filter.Link))
			if inPeriod && isAbout && (filter.Type == "" || filter.Type == e.Type) &&
				(filter.Actor == "" || filter.Actor == e.Actor.ID) {
				want = append(want, e.ID)
			}
		}
		f.log.read = 0
		if got := f.everyPage(filter); !slices.Equal(got, want) {
			f.t.Errorf("%+v: got %d events, want %d, or in another order", filter, len(got), len(want))
		}
		mostRead = max(mostRead, f.log.read)
	}
	return mostRead
}

func (f *searchFixture) everyPage(filter audit.Filter) []uuid.UUID {
	searcher := audit.Searcher{Reader: audit.NewReader(f.log), Tree: f.tree}
	var ids []uuid.UUID
	for after, more := (eventstore.Position{}), true; more; more = after != (eventstore.Position{}) {
		entries, next, err := searcher.Search(f.t.Context(), filter, after, 25, audit.Always(audit.Visibility{}))
		for _, entry := range must(entries, err) {
			ids = append(ids, entry.ID)
		}
		after = next
	}
	return ids
}

func (f *searchFixture) expectCheapAnswers() {
	f.t.Helper()
	if read := f.expectAnswers(); read > searchedEvents/5 {
		f.t.Errorf("a search read %d of %d events", read, searchedEvents)
	}
}

func TestASearchReadsLittleOfTheLogAndMissesNothing(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *audit.Tree{
		"SQLite": func(t *testing.T) *audit.Tree {
			return must(sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "audit.db"), "epoch"))
		},
		"PostgreSQL": func(t *testing.T) *audit.Tree {
			return must(postgres.Open(t.Context(), services.Postgres(t), "epoch"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newSearchFixture(t, open(t))
			f.project(1530)
			f.expectAnswers()
			f.project(searchedEvents)
			f.expectCheapAnswers()
			draft := must(f.tree.NewDraft(t.Context()))
			f.check(projections.Rebuild(t.Context(), f.log.Log, draft, func(projections.RebuildProgress) {}))
			if must(f.tree.Adopt(t.Context())) {
				t.Error("a tree with its index was emptied")
			}
			f.expectCheapAnswers()
			f.check(f.tree.Close())
			f.expectAnswers()
		})
	}
}

func TestATreeWithNoIndexOrAnOlderOneIsFilledAgainWithTheSameHashes(t *testing.T) {
	for name, undo := range map[string]string{
		"no index":     "DROP TABLE audit_terms; DROP TABLE audit_times; DROP TABLE audit_streams",
		"an older one": "DELETE FROM audit_terms WHERE term LIKE '%:%'; DROP TABLE audit_streams",
	} {
		t.Run(name, func(t *testing.T) { expectFilledAgain(t, undo) })
	}
}

// expectFilledAgain runs a statement that turns a tree into an older one.
func expectFilledAgain(t *testing.T, undo string) {
	path := filepath.Join(t.TempDir(), "audit.db")
	f := newSearchFixture(t, must(sqlite.Open(t.Context(), path, "epoch")))
	f.project(searchedEvents)
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	hashes := func() (all string) {
		const query = "SELECT group_concat(hex(hashes) ORDER BY number) FROM audit_chunks"
		f.check(db.QueryRowContext(t.Context(), query).Scan(&all))
		return all
	}
	before := hashes()
	must(db.ExecContext(t.Context(), undo))

	f.tree = must(sqlite.Open(t.Context(), path, "epoch"))
	t.Cleanup(func() { _ = f.tree.Close() })
	f.expectAnswers()
	if !must(f.tree.Adopt(t.Context())) {
		t.Fatal("the tree was kept")
	}
	f.project(searchedEvents)
	f.expectCheapAnswers()
	if hashes() != before {
		t.Error("the hashes have changed")
	}
}

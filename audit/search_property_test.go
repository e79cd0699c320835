package audit_test

import (
	"encoding/json"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/audit"
	"linkledger/audit/postgres"
	"linkledger/audit/sqlite"
	"linkledger/eventstore"
	"linkledger/eventstore/esdb"
	postgreslog "linkledger/eventstore/postgres"
	"linkledger/internal/testing/fakeesdb"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// An exportLine is an event as an outsider reads it from an export, with none of our types.
type exportLine struct {
	Envelope struct {
		ID, Stream, Type string
		Time             time.Time
		Actor            struct{ ID string }
	}
	Data struct {
		Code, Account, Leaving, BlockID string
		Codes, BlockIDs                 []string
	}
}

// filterExport does by hand what docs/audit.md says that a search does.
func filterExport(lines []exportLine, filter audit.Filter) []string {
	aboutLink := linesAboutLink(lines, string(filter.Link))
	aboutAccount := linesAboutAccount(lines, string(filter.Account))
	var ids []string
	for _, line := range lines {
		switch e := line.Envelope; {
		case filter.Link != "" && !aboutLink(line):
		case filter.Account != "" && !aboutAccount(line):
		case filter.Actor != "" && filter.Actor != e.Actor.ID:
		case filter.Type != "" && string(filter.Type) != e.Type:
		case e.Time.Before(filter.From):
		case !filter.To.IsZero() && !e.Time.Before(filter.To):
		default:
			ids = append(ids, e.ID)
		}
	}
	return ids
}

func linesAboutLink(lines []exportLine, code string) func(exportLine) bool {
	streams := map[string]bool{"link-" + code: true, "ledger-case-" + code: true}
	for _, line := range lines {
		if strings.HasPrefix(line.Envelope.Stream, "report-") && line.Data.Code == code {
			streams[line.Envelope.Stream] = true
		}
		if line.Envelope.Stream == "link-"+code {
			// A sweep's block has the name of the sweep's stream.
			for _, block := range append(line.Data.BlockIDs, line.Data.BlockID) {
				streams[block] = true
			}
		}
	}
	return func(line exportLine) bool {
		if line.Envelope.Type == "SweepClaimed" {
			return slices.Contains(line.Data.Codes, code)
		}
		return streams[line.Envelope.Stream]
	}
}

func linesAboutAccount(lines []exportLine, id string) func(exportLine) bool {
	streams := map[string]bool{"account-" + id: true}
	for _, line := range lines {
		if line.Envelope.Type == "SweepStarted" && line.Data.Account == id {
			streams[line.Envelope.Stream] = true
		}
	}
	return func(line exportLine) bool { return streams[line.Envelope.Stream] || line.Data.Leaving == id }
}

func TestASearchGivesWhatFilteringTheExportDoes(t *testing.T) {
	sqliteTree := func(t *testing.T) *audit.Tree {
		return must(sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "audit.db"), "epoch"))
	}
	t.Run("SQLite", func(t *testing.T) {
		compareSearchesWithExport(t, 1, 1100, testlog.New(t), sqliteTree(t))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		url := services.Postgres(t)
		log := must(postgreslog.Open(t.Context(), url))
		defer func() { _ = log.Close() }()
		compareSearchesWithExport(t, 2, 700, log, must(postgres.Open(t.Context(), url, "epoch")))
	})
	t.Run("EventStoreDB", func(t *testing.T) {
		if testing.Short() {
			t.Skip("each of its many reads is a call over gRPC")
		}
		log := must(esdb.Open(t.Context(), fakeesdb.Start(t).URL(), slog.New(slog.DiscardHandler)))
		defer func() { _ = log.Close() }()
		compareSearchesWithExport(t, 3, 200, log, sqliteTree(t))
	})
}

// compareSearchesWithExport searches while the index is empty, behind the log, current, and unavailable.
func compareSearchesWithExport(t *testing.T, seed uint64, events int, log eventstore.Store, tree *audit.Tree) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(seed, 17))
	history := newRandomHistory(random, events)
	if err := log.AppendMany(ctx, history.records); err != nil {
		t.Fatal(err)
	}
	searcher := audit.Searcher{Reader: audit.NewReader(log), Tree: tree}
	lines := readExport(t, searcher.Reader)
	compare := func(index string, searches int) {
		t.Helper()
		answered := 0
		for range searches {
			filter := history.filter()
			want := filterExport(lines, filter)
			limit := 1 + random.IntN(4) + len(want)/(1+random.IntN(4))
			if got := searchEveryPage(t, searcher, filter, limit); !slices.Equal(got, want) {
				t.Errorf("seed %d, %s index, pages of %d: %+v gives %d events, want %d, or in another order",
					seed, index, limit, filter, len(got), len(want))
			}
			answered += min(1, len(want))
		}
		if answered < searches/4 {
			t.Errorf("seed %d, %s index: only %d of %d searches have an answer", seed, index, answered, searches)
		}
	}
	project := func(count int) {
		t.Helper()
		at := must(tree.Progress(ctx)).Bookmark
		for batch := range slices.Chunk(must(log.ReadAll(ctx, at.Position, count)), 20+random.IntN(150)) {
			if err := tree.Apply(ctx, at, batch); err != nil {
				t.Fatal(err)
			}
			at = batch[len(batch)-1].Bookmark()
		}
	}
	compare("an empty", 8)
	project(events/3 + random.IntN(events/3))
	compare("a lagging", 20)
	project(events)
	compare("a current", 60)
	if err := tree.Close(); err != nil {
		t.Fatal(err)
	}
	compare("no", 8)
}

func readExport(t *testing.T, reader *audit.Reader) []exportLine {
	t.Helper()
	disclosures, _, err := reader.Export(t.Context(), eventstore.Position{}, 1<<20, audit.Always(audit.Visibility{}))
	var lines []exportLine
	if err := json.Unmarshal(must(json.Marshal(must(disclosures, err))), &lines); err != nil {
		t.Fatal(err)
	}
	return lines
}

func searchEveryPage(t *testing.T, searcher audit.Searcher, filter audit.Filter, limit int) []string {
	t.Helper()
	var ids []string
	for after, more := (eventstore.Position{}), true; more; more = after != (eventstore.Position{}) {
		entries, next, err := searcher.Search(t.Context(), filter, after, limit, audit.Always(audit.Visibility{}))
		if err != nil || len(entries) > limit {
			t.Fatalf("%+v gives a page of %d for a limit of %d: %v", filter, len(entries), limit, err)
		}
		for _, entry := range entries {
			ids = append(ids, entry.ID.String())
		}
		after = next
	}
	return ids
}

package queries_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/note"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/internal/testing/testlog"
	"linkledger/queries"
)

func TestReadsOfALongHistoryCostWhatTheyShow(t *testing.T) {
	const edits, overhead = 5000, 200
	c, ctx := core.New(t), t.Context()
	admin := c.Admin.Caller
	disputeLink(t, c, admin, "long")
	c.Log.WriteEdits("long", edits)
	c.CatchUp()
	counted := testlog.Count(c.Log)
	config := c.QueriesConfig
	config.Log = counted
	s := queries.New(config)
	must(s.Link(ctx, admin, "long"))
	for name, read := range map[string]func() (shown int){
		"Link":   func() int { must(s.Link(ctx, admin, "long")); return 0 },
		"Visit":  func() int { must(s.Visit(ctx, "long")); return 0 },
		"LinkAt": func() int { must(s.LinkAt(ctx, admin, "long", time.Now())); return 0 },
		"History": func() int {
			return len(must(s.History(ctx, admin, "long", queries.Paging{Cursor: "2500", Limit: 50})).Items)
		},
		"HistoryBefore": func() int { return len(must(s.HistoryBefore(ctx, admin, "long", 2500, 50))) },
		"Case":          func() int { return len(must(s.Case(ctx, admin, "long", queries.ReportPage{})).History) },
		"Appeal":        func() int { return len(must(s.Appeal(ctx, admin, "long.1")).History) },
	} {
		counted.Take()
		shown := read()
		if got := counted.Take(); got == 0 || got > shown+overhead {
			t.Errorf("%s read %d records to show %d", name, got, shown)
		}
	}
}

func TestASearchOfOneLongLinkPagesThroughAllOfIt(t *testing.T) {
	const edits = 1000
	c, ctx := core.New(t), t.Context()
	c.Log.Write("long", testlog.Created("long"))
	c.Log.WriteEdits("long", edits)
	c.CatchUp()
	var next domain.Revision
	paging := queries.Paging{Limit: 300}
	for more := true; more; more = paging.Cursor != "" {
		page := must(c.Queries.SearchLog(ctx, c.Admin.Caller, queries.LogFilter{Link: "long"}, paging))
		for _, entry := range page.Items {
			if entry.Revision != next {
				t.Fatalf("got revision %d, want %d", entry.Revision, next)
			}
			next++
		}
		paging.Cursor = page.Next
	}
	if next != edits+1 {
		t.Errorf("the pages held %d events", next)
	}
}

func TestPagesOfLargeEventsAreShortAndLoseNone(t *testing.T) {
	const edits = 300
	c, ctx := core.New(t), t.Context()
	c.Log.Write("large", testlog.Created("large"))
	large := domain.LinkRetargeted{URL: domain.Destination("https://example.org/" + strings.Repeat("a", 8000))}
	for range edits / 50 {
		c.Log.Write("large", slices.Repeat([]domain.Event{large}, 50)...)
	}
	var next domain.Revision
	for paging := (queries.Paging{Cursor: "0", Limit: 1000}); paging.Cursor != ""; {
		page := must(c.Queries.History(ctx, c.Admin.Caller, "large", paging))
		if len(page.Items) > edits/2 || page.Items[0].Revision != next {
			t.Fatalf("a page has %d events from revision %d, after %d", len(page.Items), page.Items[0].Revision, next)
		}
		next += domain.Revision(len(page.Items))
		paging.Cursor = page.Next
	}
	if next != edits+1 {
		t.Errorf("the pages held %d events", next)
	}
	latest := must(c.Queries.HistoryBefore(ctx, c.Admin.Caller, "large", edits+1, 1000))
	if last := latest[len(latest)-1].Revision; len(latest) > edits/2 || last != edits {
		t.Errorf("the latest events are %d, up to revision %d", len(latest), last)
	}
}

func TestEvidenceOfManyPagesIsWrittenAsIfEncodedWhole(t *testing.T) {
	c, ctx := core.New(t), t.Context()
	disputeLink(t, c, c.Admin.Caller, "long")
	c.Log.WriteEdits("long", 200)
	c.Log.Write("long", domain.LinkRetargeted{URL: "https://example.org/?a=1&b=<2>"})
	c.CatchUp()
	events := int(must(c.Queries.Link(ctx, c.Admin.Caller, "long")).Revision) + 1
	key := must(note.NewVerifier(string(must(c.Queries.PublicKey(ctx, c.Admin.Caller)))))
	file := must(c.Queries.Evidence(ctx, c.Admin.Caller, "long"))
	c.Log.WriteEdits("long", 1) // This is too late for the statement.
	for _, escapeHTML := range []bool{false, true} {
		var written, whole bytes.Buffer
		if err := file.Write(ctx, &written, escapeHTML); err != nil {
			t.Fatal(err)
		}
		if got := len(must(audit.VerifyEvidence(written.Bytes(), key)).History); got != events {
			t.Errorf("the file has %d events, want %d", got, events)
		}
		var evidence audit.Evidence
		if err := json.Unmarshal(written.Bytes(), &evidence); err != nil {
			t.Fatal(err)
		}
		encoder := json.NewEncoder(&whole)
		encoder.SetEscapeHTML(escapeHTML)
		if err := encoder.Encode(evidence); err != nil || !bytes.Equal(written.Bytes(), whole.Bytes()) {
			t.Errorf("with escapeHTML %t, the file is not what an encoder writes, %v", escapeHTML, err)
		}
	}
}

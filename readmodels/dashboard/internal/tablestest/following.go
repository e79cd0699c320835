package tablestest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
	"linkledger/readmodels/dashboard"
)

// work runs a worker with its own connections until stop is called or the test ends.
func (f *fixture) work() (runner *projections.Runner, stop func()) {
	runner = projections.NewRunner(f.log, f.open("epoch"), 20*time.Millisecond, slog.New(slog.DiscardHandler))
	ctx, cancel := context.WithCancel(f.t.Context())
	var running sync.WaitGroup
	running.Go(func() { runner.Run(ctx) })
	stop = func() { cancel(); running.Wait() }
	f.t.Cleanup(stop)
	return runner, stop
}

func (f *fixture) progress() eventstore.Progress {
	f.t.Helper()
	progress, err := f.tables.Progress(f.t.Context())
	f.check(err)
	return progress
}

func (f *fixture) rebuild() error {
	draft, err := f.tables.NewDraft(f.t.Context())
	if err != nil {
		return err
	}
	return projections.Rebuild(f.t.Context(), f.log, draft, func(projections.RebuildProgress) {})
}

// expectTheLogsLinks waits for the tables to catch up, and compares each row with a replay.
func (f *fixture) expectTheLogsLinks(count int) {
	f.t.Helper()
	var page dashboard.Page[domain.Link]
	testlog.Eventually(f.t, "the dashboard is current", func() bool {
		page = f.page(dashboard.Filter{}, "", 10_000)
		return !page.Stale
	})
	if len(page.Items) != count {
		f.t.Errorf("the dashboard has %d links, want %d", len(page.Items), count)
	}
	for _, got := range page.Items {
		want, err := eventstore.LoadLink(f.t.Context(), f.log, got.Code)
		for i := range want.Blocks {
			want.Blocks[i].Note = "" // which must not be in a read model
		}
		want.BlockTrail = domain.BlockTrail{} // which only the log gives
		if err != nil || !reflect.DeepEqual(got, want) {
			f.t.Errorf("the dashboard has %+v and the log %+v, %v", got, want, err)
		}
	}
}

func atomicity(t *testing.T, f *fixture) {
	f.log.Write("menu", testlog.Created("menu"))
	f.log.WriteStream("account-shop", domain.AccountCreated{AccountID: "shop"})
	records := f.log.All(eventstore.Position{})
	damaged := []eventstore.Record{records[0], records[1]}
	damaged[1].Data = []byte("{")
	err := f.tables.Apply(t.Context(), eventstore.Bookmark{}, damaged)
	if err == nil || f.progress() != (eventstore.Progress{}) {
		t.Errorf("a damaged batch gave %v and left %+v", err, f.progress())
	}
	if due := f.page(dashboard.Filter{}, "", 10); len(due.Items) != 0 {
		t.Error("a failed batch left a row")
	}
	f.check(f.tables.Apply(t.Context(), eventstore.Bookmark{}, records))
	err = f.tables.Apply(t.Context(), eventstore.Bookmark{}, records)
	if !errors.Is(err, eventstore.ErrBookmarkMoved) {
		t.Errorf("the same batch again: %v", err)
	}
}

func halting(t *testing.T, f *fixture) {
	f.log.Write("before", testlog.Created("before"))
	bad := testlog.Encode(t, "link-bad", eventstore.NoStream, testlog.Created("bad"))
	bad[0].Private = []byte("{}")
	_, err := f.log.Append(t.Context(), "link-bad", eventstore.NoStream, bad...)
	f.check(err)
	f.log.Write("after", testlog.Created("after"))
	runner, _ := f.work()
	testlog.Eventually(t, "the halt is recorded", func() bool { return f.progress().Halted != "" })

	status, err := projections.StatusOf(t.Context(), f.log, f.tables)
	if err != nil || !runner.Halted() || !strings.Contains(status.Halted, "link-bad") || status.Behind != 2 {
		t.Errorf("the status is %+v, %v", status, err)
	}
	if err := f.rebuild(); !errors.As(err, new(*eventstore.RecordError)) {
		t.Errorf("a rebuild gave %v", err)
	}
	page := f.page(dashboard.Filter{}, "", 10)
	if !page.Stale || fmt.Sprint(codesOf(page.Items)) != "[before]" {
		t.Errorf("the list is %v, stale %v", codesOf(page.Items), page.Stale)
	}
}

// churn makes links, and blocks each in a later append: an event applied twice would show as two blocks.
func (f *fixture) churn(from, to int) {
	for i := from; i < to; i++ {
		code := domain.Code(fmt.Sprint("c", i))
		f.log.Write(code, testlog.Created(code))
		f.log.Write(code, testlog.Blocked())
	}
}

func twoWorkers(_ *testing.T, f *fixture) {
	_, stopFirst := f.work()
	f.work()
	f.churn(0, 100)
	stopFirst()
	f.churn(100, 120)
	f.expectTheLogsLinks(120)
}

func rebuildUnderLoad(t *testing.T, f *fixture) {
	f.work()
	rebuilt := make(chan error, 1)
	go func() { rebuilt <- errors.Join(f.rebuild(), f.rebuild(), f.rebuild()) }()
	links, seen := 0, 0
	for ; len(rebuilt) == 0 && links < 5000; links++ {
		f.churn(links, links+1)
		page := f.page(dashboard.Filter{Status: domain.StatusBlocked}, "", 10_000)
		if len(page.Items) < seen || !page.Stale && len(page.Items) != links+1 {
			t.Errorf("after %d links, a list had %d, and the one before it %d", links+1, len(page.Items), seen)
		}
		seen = len(page.Items)
	}
	f.check(<-rebuilt)
	f.churn(links, links+1)
	f.expectTheLogsLinks(links + 1)
}

func competingRebuilds(t *testing.T, f *fixture) {
	f.churn(0, 3)
	older, err := f.tables.NewDraft(t.Context())
	f.check(err)
	f.check(f.rebuild())
	if err := projections.Rebuild(t.Context(), f.log, older, func(projections.RebuildProgress) {}); err == nil {
		t.Error("the older rebuild went on")
	}
	f.expectTheLogsLinks(3)
}

func anotherLog(t *testing.T, f *fixture) {
	f.churn(0, 1)
	f.catchUp()
	other := f.open("another")
	_, err := dashboard.NewQueries(other, f.log).Links(t.Context(), dashboard.Filter{}, "", 10, time.Now())
	if !errors.Is(err, dashboard.ErrUnavailable) {
		t.Errorf("a list from another log's tables: %v", err)
	}
	f.expectTheLogsLinks(1)
	if emptied, err := f.tables.Adopt(t.Context()); emptied || err != nil {
		t.Errorf("adopting its own tables: %v, %v", emptied, err)
	}
	emptied, err := other.Adopt(t.Context())
	f.check(err)
	f.log, f.tables = testlog.New(t), other
	f.expectTheLogsLinks(0)
	if !emptied {
		t.Error("Adopt did not say that it emptied the tables")
	}
}

package queries_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/internal/testing/testlog"
	"linkledger/queries"
	"linkledger/readmodels/dashboard"
	dashboardsqlite "linkledger/readmodels/dashboard/sqlite"
	"linkledger/wire"
)

// A restoredLog has some of a core's events at other positions, as another kind of store would, and a new dashboard.
type restoredLog struct {
	*queries.Service
	log    testlog.Log
	tables *dashboard.Tables
}

func restore(t *testing.T, c *core.Core, backup []eventstore.Record) restoredLog {
	t.Helper()
	r := restoredLog{log: testlog.New(t)}
	r.log.WriteStream(eventstore.SessionStream("shift"), domain.SessionEnded{})
	if err := r.log.AppendMany(t.Context(), backup); err != nil {
		t.Fatal(err)
	}
	r.tables = must(dashboardsqlite.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), "restored", nil))
	t.Cleanup(func() { _ = r.tables.Close() })
	config := c.QueriesConfig
	config.Log = r.log
	config.Dashboard = dashboard.NewQueries(r.tables, unknownHead{})
	r.Service = queries.New(config)
	return r
}

// unknownHead spares a query the wait for tables that nothing is filling.
type unknownHead struct{}

func (unknownHead) Head(context.Context) (eventstore.Position, error) {
	return eventstore.Position{}, eventstore.ErrUnavailable
}

func (r restoredLog) filled(t *testing.T) restoredLog {
	t.Helper()
	if err := r.tables.Apply(t.Context(), eventstore.Bookmark{}, r.log.All(eventstore.Position{})); err != nil {
		t.Fatal(err)
	}
	return r
}

func codesIn(changes queries.Changes) []domain.Code {
	return wire.Map(changes.Items, func(change queries.Change) domain.Code { return change.Code })
}

func isCursorLost(err error, why string) bool {
	return errors.Is(err, &domain.Refusal{Cause: "cursor-lost"}) && strings.Contains(err.Error(), why)
}

func TestACursorOutlastsARestoreUnlessItsClientSawWhatWasLost(t *testing.T) {
	t.Parallel()
	for _, role := range []domain.Role{domain.RoleOwner, domain.RoleAdmin} {
		c, ctx := core.New(t), t.Context()
		caller := c.NewAccount("Olive", role).Caller
		after := func(cursor string) queries.Paging { return queries.Paging{Cursor: cursor, Limit: 1} }
		for _, alias := range []string{"first", "second"} {
			must(c.Commands.Create(ctx, caller, wire.CreateLink{URL: "https://example.org/", Alias: alias}))
		}
		backup := c.Log.All(eventstore.Position{})
		c.NewAccount("Lost with no harm done", domain.RoleOwner)
		safe := must(c.Queries.Changes(ctx, caller, "", after(""))).Cursor
		atEnd := must(c.Queries.Changes(ctx, caller, "", after(safe))).Cursor
		must(c.Commands.Disable(ctx, caller, commands.Change{Code: "first"}))
		sawLink := must(c.Queries.Changes(ctx, caller, "", after(""))).Cursor
		sawEvent := must(c.Queries.Changes(ctx, caller, "", after(atEnd))).Cursor

		restored := restore(t, c, backup)
		if role == domain.RoleOwner {
			waiting := must(restored.Changes(ctx, caller, "", after(safe)))
			if !waiting.Stale || len(waiting.Items) > 0 || waiting.Cursor != safe {
				t.Errorf("with an empty dashboard, the answer is %+v", waiting)
			}
		}
		// The lost event's place in its stream is taken again.
		restored.log.Write("first", domain.LinkDisabled{})
		restored = restored.filled(t)
		for cursor, want := range map[string]domain.Code{safe: "second", atEnd: "first"} {
			got, err := restored.Changes(ctx, caller, "", after(cursor))
			if err != nil || !slices.Equal(codesIn(got), []domain.Code{want}) {
				t.Errorf("%s: a good cursor gave %v, %v; want %s", role, codesIn(got), err, want)
			}
		}
		for _, cursor := range []string{sawLink, sawEvent} {
			if _, err := restored.Changes(ctx, caller, "", after(cursor)); !isCursorLost(err, "lost events") {
				t.Errorf("%s: a cursor that saw a lost event gave %v", role, err)
			}
		}
		other := core.New(t)
		if _, err := other.Queries.Changes(ctx, other.Admin.Caller, "", after(safe)); !isCursorLost(err, "another") {
			t.Errorf("another log gave %v", err)
		}
	}
}

func TestACursorFromNowOutlastsARestoreOnlyOnceItsClientHasCaughtUp(t *testing.T) {
	t.Parallel()
	c, ctx := core.New(t), t.Context()
	owner := c.NewAccount("Olive", domain.RoleOwner).Caller
	after := func(cursor string) queries.Paging { return queries.Paging{Cursor: cursor, Limit: 100} }
	now := must(c.Queries.Changes(ctx, owner, "", after("now"))).Cursor
	caughtUp := must(c.Queries.Changes(ctx, owner, "", after(now))).Cursor
	backup := c.Log.All(eventstore.Position{})
	must(c.Commands.Create(ctx, owner, wire.CreateLink{URL: "https://example.org/", Alias: "listed-and-lost"}))

	restored := restore(t, c, backup)
	restart := must(eventstore.LoadLedger(ctx, c.Log)).LogStarted
	restart.Epoch = "restored"
	restored.log.WriteStream(eventstore.EpochStream, restart)
	restored = restored.filled(t)
	if _, err := restored.Changes(ctx, owner, "", after(now)); !isCursorLost(err, "caught up") {
		t.Errorf("a client that may have listed the lost link got %v", err)
	}
	must(restored.Changes(ctx, owner, "", after(caughtUp)))
}

// countingLog counts the events that are read.
type countingLog struct {
	eventstore.Reader
	events *int
}

func (l countingLog) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	records, err := l.Reader.ReadAll(ctx, after, limit)
	*l.events += len(records)
	return records, err
}

func (l countingLog) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	records, err := l.Reader.ReadRange(ctx, stream, from, limit)
	*l.events += len(records)
	return records, err
}

func TestOtherEventsCostAnOwnerNothingAndHoldUpNobody(t *testing.T) {
	t.Parallel()
	c, ctx := core.New(t), t.Context()
	owner := c.NewAccount("Olive", domain.RoleOwner).Caller
	c.Log.Write("busy", testlog.Created("busy"))
	c.Log.WriteStream(eventstore.VisitStream("busy"),
		slices.Repeat([]domain.Event{domain.VisitsTaken{Code: "busy"}}, 1200)...)
	must(c.Commands.Create(ctx, owner, wire.CreateLink{URL: "https://example.org/", Alias: "mine"}))

	config, read := c.QueriesConfig, 0
	config.Log = countingLog{Reader: c.Log, events: &read}
	got := must(queries.New(config).Changes(ctx, owner, "", queries.Paging{Limit: 100}))
	if !slices.Equal(codesIn(got), []domain.Code{"mine"}) || read > 10 {
		t.Errorf("the owner got %v, for %d events read", codesIn(got), read)
	}

	var all []domain.Code
	for page := (queries.Changes{HasMore: true}); page.HasMore; {
		page = must(c.Queries.Changes(ctx, c.Admin.Caller, "", queries.Paging{Cursor: page.Cursor, Limit: 100}))
		all = append(all, codesIn(page)...)
	}
	if !slices.Equal(all, []domain.Code{"busy", "mine"}) {
		t.Errorf("the admin got %v", all)
	}
}

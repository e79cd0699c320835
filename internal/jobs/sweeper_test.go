package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/dashboard/postgres"
	"linkledger/readmodels/dashboard/sqlite"
)

const linksPerTurn = sweepBatch * batchesPerTurn

type sweepFixture struct {
	*sweepQueue
	t      *testing.T
	log    testlog.Log
	runner *projections.Runner
	admin  domain.Caller
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSweepFixture(t *testing.T, tables *dashboard.Tables) sweepFixture {
	t.Cleanup(func() { _ = tables.Close() })
	log := testlog.New(t)
	lists := dashboard.NewQueries(tables, log)
	started := must(commands.StartLog(t.Context(), log))
	service := must(commands.New(commands.Config{Store: log, Log: started, Sweeps: lists}))
	key := must(service.SetUpAdmin(t.Context(), func(domain.APIKey) error { return nil }))
	sweeper := Sweeper{Log: log, Tables: tables, Dashboard: lists, Commands: service}
	return sweepFixture{
		sweepQueue: &sweepQueue{Sweeper: sweeper},
		t:          t,
		log:        log,
		runner:     projections.NewRunner(log, tables, time.Second, slog.New(slog.DiscardHandler)),
		admin:      must(service.Authenticate(t.Context(), key)),
	}
}

func onSQLite(t *testing.T) sweepFixture {
	return newSweepFixture(t, must(sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), "epoch", nil)))
}

func onPostgres(t *testing.T) sweepFixture {
	return newSweepFixture(t, must(postgres.Open(t.Context(), services.Postgres(t), "epoch", nil)))
}

func (f sweepFixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// fill makes links to a host, with the codes PREFIX0, PREFIX1 and so on.
func (f sweepFixture) fill(prefix, host string, count int) {
	var records []eventstore.Record
	for i := range count {
		created := testlog.Created(domain.Code(fmt.Sprint(prefix, i)))
		created.URL = domain.Destination("https://" + host + "/")
		stream := eventstore.LinkStream(created.Code)
		records = append(records, testlog.Encode(f.t, stream, eventstore.NoStream, created)...)
	}
	f.check(f.log.AppendMany(f.t.Context(), records))
}

func (f sweepFixture) start(name domain.Domain) domain.SweepID {
	target := domain.SweepTarget{Domain: name}
	return must(f.Commands.StartSweep(f.t.Context(), f.admin, target, "phishing", commands.BlockLink{})).SweepID
}

func (f sweepFixture) turn() bool {
	f.t.Helper()
	f.check(f.runner.CatchUp(f.t.Context()))
	worked, err := f.giveTurn(f.t.Context())
	if !errors.Is(err, eventstore.ErrConflict) {
		f.check(err)
	}
	return worked
}

func (f sweepFixture) settle() {
	f.t.Helper()
	for turns := 0; f.turn(); turns++ {
		if turns > 20 {
			f.t.Fatal("the sweeps do not end")
		}
	}
}

func (f sweepFixture) expectBlocked(name domain.Domain, want int) {
	f.t.Helper()
	f.check(f.runner.CatchUp(f.t.Context()))
	got, _, err := f.Dashboard.Count(f.t.Context(), dashboard.Filter{Domain: name, Status: domain.StatusBlocked})
	if err != nil || got != want {
		f.t.Fatalf("%d links to %s are blocked, %v; want %d", got, name, err, want)
	}
}

func TestALaterSweepWaitsForOneTurnOfALargeSweepOrItsUndo(t *testing.T) {
	const size = linksPerTurn + 10
	f := onSQLite(t)
	f.fill("large", "large.example", size)
	f.fill("first", "first.example", 1)
	f.fill("second", "second.example", 1)
	large := f.start("large.example")
	f.turn()
	f.start("first.example")
	f.turn()
	f.expectBlocked("first.example", 1)
	f.expectBlocked("large.example", linksPerTurn)
	f.turn()
	f.expectBlocked("large.example", size)
	f.settle()

	must(f.Commands.UndoSweep(f.t.Context(), f.admin, large, "a mistake"))
	f.turn()
	f.start("second.example")
	f.turn()
	f.expectBlocked("second.example", 1)
	f.expectBlocked("large.example", size-linksPerTurn)
	f.settle()
	f.expectBlocked("example", 2)
}

func TestASweepMissesNoLink(t *testing.T) {
	for name, setUp := range map[string]func(*testing.T) sweepFixture{"SQLite": onSQLite, "PostgreSQL": onPostgres} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			f.fill("old", "z.bad.example", 2)
			f.fill("long", strings.Repeat("label.", 500)+"bad.example", 1)
			f.fill("near", "notbad.example", 2)
			f.fill("many", "m.bad.example", linksPerTurn)
			id := f.start("bad.example")
			f.turn()
			f.log.Write("old0", domain.LinkRetargeted{URL: "https://a.bad.example/"})
			f.log.Write("old1", domain.LinkDescribed{Title: domain.Title(`"id":"` + id.BlockID() + `"`)})
			f.log.Write("old1", domain.LinkDisabled{})
			f.log.Write("near0", domain.LinkRetargeted{URL: "https://bad.example/"})
			f.fill("late", "bad.example", 1)
			// Another worker takes a turn, and this one then finds that the sweep has moved on.
			other := f
			other.sweepQueue = &sweepQueue{Sweeper: f.Sweeper}
			other.turn()
			f.settle()

			const size = linksPerTurn + 5
			f.expectBlocked("example", size)
			sweep := must(eventstore.Load[domain.Sweep](t.Context(), f.log, eventstore.SweepStream(id)))
			if !sweep.Settled || sweep.Links != size {
				t.Errorf("the sweep is %s, with %d links", sweep.Status, sweep.Links)
			}
		})
	}
}

// A stalledLog holds every append to a swept link until the context ends.
type stalledLog struct {
	testlog.Log
	stalled chan struct{}
}

func (l stalledLog) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	if code, _ := stream.Link(); strings.HasPrefix(string(code), "swept") {
		l.stalled <- struct{}{}
		<-ctx.Done()
	}
	return l.Log.Append(ctx, stream, expected, records...)
}

func TestASingleBlockDoesNotQueueBehindASweep(t *testing.T) {
	f := onSQLite(t)
	f.fill("swept", "bad.example", sweepBatch)
	f.fill("single", "other.example", 1)
	f.start("bad.example")
	f.check(f.runner.CatchUp(t.Context()))
	log := stalledLog{Log: f.log, stalled: make(chan struct{}, 10*sweepBatch)}
	f.Commands = must(commands.New(commands.Config{Store: log, Log: must(commands.StartLog(t.Context(), log))}))
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = f.giveTurn(ctx) // It can only end by being stopped.
	}()
	<-log.stalled
	change := commands.Change{Code: "single0", Reason: "phishing"}
	_, err := f.Commands.Block(t.Context(), f.admin, change, commands.BlockLink{})
	inFlight := 1 + len(log.stalled)
	stop()
	<-ended
	if err != nil || inFlight > 32 {
		t.Errorf("with %d appends of the sweep under way, a block gave %v", inFlight, err)
	}
}

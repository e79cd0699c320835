package reactions_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
)

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "side.db") }

// openTable opens the side table at a PostgreSQL URL, or else in a file.
func openTable(t *testing.T, address string) *sidetable.Table {
	t.Helper()
	open := sidetable.OpenSQLite
	if strings.Contains(address, "://") {
		open = sidetable.OpenPostgres
	}
	table, err := open(t.Context(), address)
	check(t, err)
	t.Cleanup(func() { _ = table.Close() })
	return table
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fromBeginning(context.Context) (eventstore.Bookmark, error) {
	return eventstore.Bookmark{}, nil
}

// effects remembers the links that it was given.
type effects struct {
	mu    sync.Mutex
	codes []string
}

func (e *effects) react(_ context.Context, records []eventstore.Record) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, record := range records {
		code, _ := record.Stream.Link()
		e.codes = append(e.codes, string(code))
	}
	return nil
}

func (e *effects) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return strings.Join(e.codes, " ")
}

func (e *effects) expect(t *testing.T, want string) {
	t.Helper()
	if got := e.String(); got != want {
		t.Errorf("the effects are %q, want %q", got, want)
	}
}

func create(log testlog.Log, codes string) {
	for code := range strings.FieldsSeq(codes) {
		log.Write(domain.Code(code), testlog.Created(domain.Code(code)))
	}
}

// run drives a reactor until stop is called.
func run(t *testing.T, log testlog.Log, reactor *reactions.Reactor, logger *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { projections.NewRunner(log, reactor, 10*time.Millisecond, logger).Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }

func awaitHead(t *testing.T, log testlog.Log, reactor *reactions.Reactor) {
	t.Helper()
	head, err := log.Head(t.Context())
	check(t, err)
	testlog.Eventually(t, "the cursor is at the head", func() bool {
		progress, err := reactor.Progress(t.Context())
		return err == nil && progress.Bookmark.Position == head
	})
}

func TestACursorStartsOncePerNameAndEpoch(t *testing.T) {
	log, table := testlog.New(t), openTable(t, newFile(t))
	create(log, "old")
	var first, otherName, otherEpoch effects
	awaitHead(t, log, reactions.NewReactor(table, "r", "e1", log.Newest, 2, first.react))
	create(log, "a b c")
	for _, reactor := range []*reactions.Reactor{
		reactions.NewReactor(table, "r", "e1", log.Newest, 2, first.react),
		reactions.NewReactor(table, "s", "e1", fromBeginning, 2, otherName.react),
		reactions.NewReactor(table, "r", "e2", log.Newest, 2, otherEpoch.react),
	} {
		run(t, log, reactor, quiet())
		awaitHead(t, log, reactor)
	}
	first.expect(t, "a b c")
	otherName.expect(t, "old a b c")
	otherEpoch.expect(t, "")
}

func TestAFailureRepeatsOnlyItsChunk(t *testing.T) {
	log := testlog.New(t)
	create(log, "a b c d e")
	var seen effects
	calls := 0
	failOnce := func(ctx context.Context, records []eventstore.Record) error {
		err := seen.react(ctx, records)
		calls++
		if calls == 2 {
			return errors.New("not now")
		}
		return err
	}
	reactor := reactions.NewReactor(openTable(t, newFile(t)), "r", "e", fromBeginning, 2, failOnce)
	run(t, log, reactor, quiet())
	awaitHead(t, log, reactor)
	seen.expect(t, "a b c d c d e")
}

func TestAnIdleLogCausesNoWrites(t *testing.T) {
	log, file := testlog.New(t), newFile(t)
	create(log, "a")
	var polls atomic.Int32
	reactor := reactions.NewReactor(openTable(t, file), "r", "e", fromBeginning, 1, new(effects).react)
	stop := run(t, log, reactor, quiet())
	awaitHead(t, log, reactor)
	stop()
	before, err := os.ReadFile(file) // Its header counts commits.
	check(t, err)
	run(t, testlog.Log{Store: countedHeads{log, &polls}}, reactor, quiet())
	testlog.Eventually(t, "it has polled", func() bool { return polls.Load() > 5 })
	if after, err := os.ReadFile(file); err != nil || !slices.Equal(before, after) {
		t.Errorf("the file changed, or: %v", err)
	}
}

type countedHeads struct {
	eventstore.Store
	calls *atomic.Int32
}

func (c countedHeads) Head(ctx context.Context) (eventstore.Position, error) {
	c.calls.Add(1)
	return c.Store.Head(ctx)
}

func TestWorkersShareTheWorkQuietly(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { testWorkersShareTheWork(t, newFile(t)) })
	t.Run("postgres", func(t *testing.T) { testWorkersShareTheWork(t, services.Postgres(t)) })
}

func testWorkersShareTheWork(t *testing.T, address string) {
	t.Parallel()
	log := testlog.New(t)
	var seen effects
	var outputs [3]strings.Builder
	var reactor *reactions.Reactor
	var stops []func()
	slowAtFirst := func(ctx context.Context, records []eventstore.Record) error {
		if records[0].Stream == "link-c0" {
			time.Sleep(7 * time.Second) // Longer than a lease that is not renewed, and than a turn.
		}
		return seen.react(ctx, records)
	}
	for i := range outputs {
		reactor = reactions.NewReactor(openTable(t, address), "r", "e", fromBeginning, 3, slowAtFirst)
		stops = append(stops, run(t, log, reactor, slog.New(slog.NewTextHandler(&outputs[i], nil))))
	}
	var codes []string
	for i := range 30 {
		codes = append(codes, fmt.Sprint("c", i))
	}
	create(log, strings.Join(codes, " "))
	awaitHead(t, log, reactor)
	for i, stop := range stops {
		stop()
		if outputs[i].Len() > 0 {
			t.Errorf("a worker logged %s", &outputs[i])
		}
	}
	seen.expect(t, strings.Join(codes, " "))
}

func TestADeadWorkersLeaseIsTakenOver(t *testing.T) {
	t.Parallel()
	log, file := testlog.New(t), newFile(t)
	create(log, "a b")
	dying, dead := openTable(t, file), make(chan struct{})
	die := func(context.Context, []eventstore.Record) error {
		defer close(dead)
		return dying.Close() // Now it can neither renew nor release.
	}
	run(t, log, reactions.NewReactor(dying, "r", "e", fromBeginning, 1, die), quiet())
	<-dead
	var seen effects
	reactor := reactions.NewReactor(openTable(t, file), "r", "e", fromBeginning, 1, seen.react)
	run(t, log, reactor, quiet())
	awaitHead(t, log, reactor)
	seen.expect(t, "a b")
}

func TestACursorThatTheLogHasLostStaysWhereItIs(t *testing.T) {
	log, table := testlog.New(t), openTable(t, newFile(t))
	create(log, "a")
	var seen effects
	reactor := reactions.NewReactor(table, "r", "e", log.Newest, 1, seen.react)
	before, err := reactor.Progress(t.Context())
	check(t, err)

	rewound := testlog.New(t)
	create(rewound, "x y")
	runner := projections.NewRunner(rewound, reactor, 10*time.Millisecond, quiet())
	go runner.Run(t.Context())
	testlog.Eventually(t, "the reactor halts", runner.Halted)
	if after, err := reactor.Progress(t.Context()); after != before || err != nil {
		t.Errorf("the cursor moved from %v to %v, or: %v", before, after, err)
	}
	seen.expect(t, "")
}

package projections

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

// A witness is what a Tail has been told.
type witness struct {
	records     int
	invalidated int
	current     time.Time
	lost        eventstore.Bookmark
}

func (w *witness) Observe(records []eventstore.Record)    { w.records += len(records) }
func (w *witness) MarkCurrent(asOf time.Time)             { w.current = asOf }
func (w *witness) Invalidate(records []eventstore.Record) { w.invalidated += len(records) }
func (w *witness) lose(at eventstore.Bookmark)            { w.lost = at }
func (w *witness) tail() *Tail                            { return NewTail(eventstore.Bookmark{}, w.lose, w) }

// A counter sends on the size of each batch.
type counter chan int

func (counter) Invalidate([]eventstore.Record)        {}
func (counter) MarkCurrent(time.Time)                 {}
func (c counter) Observe(records []eventstore.Record) { c <- len(records) }

func TestATailThatStartedAtTheHeadStaysHaltedWhenARewoundLogGrowsAgain(t *testing.T) {
	log := testlog.New(t)
	var w witness
	head := eventstore.Bookmark{Position: eventstore.Position{Commit: 2}, Stream: "link-menu", EventID: uuid.New()}
	runner := runnerOf(log, NewTail(head, w.lose, &w))
	for range 2 {
		runner.report(t.Context(), time.Now(), runner.step(t.Context(), time.Now()))
		log.Write("menu", testlog.Blocked(), testlog.Blocked(), testlog.Blocked())
	}
	if !runner.Halted() || w.records != 0 || !w.current.IsZero() || w.lost != head {
		t.Errorf("halted %v, with %+v", runner.Halted(), w)
	}
}

func runnerOf(log eventstore.Reader, tail *Tail) *Runner {
	return tail.NewRunner(log, time.Millisecond, slog.New(slog.DiscardHandler))
}

// A muteLog has a head, but delivers no records.
type muteLog struct {
	eventstore.Reader
}

func (muteLog) ReadAll(context.Context, eventstore.Position, int) ([]eventstore.Record, error) {
	return nil, nil
}

func TestAWatermarkIsEarnedOnlyByReachingTheHead(t *testing.T) {
	log := testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	var w witness
	began := time.Now()
	if err := runnerOf(muteLog{log}, w.tail()).step(t.Context(), began); err == nil || !w.current.IsZero() {
		t.Errorf("silence gave %v, and the watermark %v", err, w.current)
	}
	err := runnerOf(log, w.tail()).step(t.Context(), began)
	if err != nil || w.records != 1 || w.invalidated != 1 || !w.current.Equal(began) {
		t.Errorf("got %v, with %+v", err, w)
	}
}

func TestALogThatLostEventsHaltsItsFollowers(t *testing.T) {
	log, restored := testlog.New(t), testlog.New(t)
	log.Write("menu", testlog.Created("menu"), testlog.Blocked())
	var w witness
	tail := w.tail()
	if err := runnerOf(log, tail).step(t.Context(), time.Time{}); err != nil {
		t.Fatal(err)
	}
	restored.Write("menu", testlog.Created("menu"))
	if err := runnerOf(restored, tail).step(t.Context(), time.Now()); !errors.Is(err, ErrRewound) {
		t.Errorf("a shorter log: %v", err)
	}
	restored.Write("menu", testlog.Blocked(), testlog.Blocked())
	if err := runnerOf(restored, tail).step(t.Context(), time.Now()); !errors.Is(err, ErrRewound) {
		t.Errorf("a log that has handed out the position again: %v", err)
	}
	if w.records != 2 || !w.current.IsZero() {
		t.Errorf("the follower went on: %+v", w)
	}
}

func TestARewindIsNoticedThoughNoReadFailedAndTheLogHasGrownAgain(t *testing.T) {
	for regrown := 2; regrown <= 3; regrown++ {
		log, restored := testlog.New(t), testlog.New(t)
		log.Write("menu", testlog.Created("menu"), testlog.Blocked())
		restored.Write("menu", slices.Repeat([]domain.Event{testlog.Blocked()}, regrown)...)
		head, err := log.Newest(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var w witness
		runner := runnerOf(log, NewTail(head, w.lose, &w))
		if err := runner.step(t.Context(), time.Time{}); err != nil {
			t.Fatal(err)
		}
		runner.log = restored
		err = runner.step(t.Context(), time.Now())
		if !errors.Is(err, ErrRewound) || w.records != 0 || !w.current.IsZero() || w.lost != (eventstore.Bookmark{}) {
			t.Errorf("with %d events: got %v, with %+v", regrown, err, w)
		}
	}
}

// An unreadableLog fails as EventStoreDB does at a position from before a restore.
type unreadableLog struct {
	eventstore.Reader
}

func (unreadableLog) ReadAll(context.Context, eventstore.Position, int) ([]eventstore.Record, error) {
	return nil, eventstore.ErrUnavailable
}

func TestAReadThatFailsIsARewindOnlyIfTheBookmarkIsGone(t *testing.T) {
	log, restored := testlog.New(t), testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	head := log.All(eventstore.Position{})[0].Bookmark()
	log.Write("menu", testlog.Blocked())
	restored.Write("menu", testlog.Created("menu"), testlog.Blocked())
	wanted := map[eventstore.Reader]error{log.Store: eventstore.ErrUnavailable, restored.Store: ErrRewound}
	for store, want := range wanted {
		err := runnerOf(unreadableLog{store}, NewTail(head, nil)).step(t.Context(), time.Now())
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

// A busyLog grows before every read.
type busyLog struct {
	testlog.Log
}

func (l busyLog) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	l.Write("menu", testlog.Blocked())
	return l.Log.ReadAll(ctx, after, limit)
}

func TestARebuildEndsThoughTheLogNeverRests(t *testing.T) {
	log := testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	rest, err := (&rebuild{log: busyLog{log}}).readRemaining(ctx)
	if err != nil || len(rest) != 2 {
		t.Errorf("got %d records and %v", len(rest), err)
	}
}

// A deafLog never hints that it has changed.
type deafLog struct {
	eventstore.Reader
}

func (deafLog) Changed() <-chan struct{} { return nil }

func TestARunnerNeedsNoHints(t *testing.T) {
	log := testlog.New(t)
	seen := make(counter, 3)
	runner := runnerOf(deafLog{log}, NewTail(eventstore.Bookmark{}, nil, seen))
	go runner.Run(t.Context())
	for range 3 {
		log.Write("menu", testlog.Blocked())
		testlog.Eventually(t, "the event is seen", func() bool { return len(seen) > 0 })
		if count := <-seen; count != 1 {
			t.Errorf("a batch of %d", count)
		}
	}
}

// A slowLog cannot deliver a whole batch in time.
type slowLog struct {
	eventstore.Reader
}

func (l slowLog) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	if limit > smallPageSize {
		return nil, context.DeadlineExceeded
	}
	return l.Reader.ReadAll(ctx, after, limit)
}

func TestASlowStoreIsReadInSmallBatches(t *testing.T) {
	log := testlog.New(t)
	log.Write("menu", slices.Repeat([]domain.Event{domain.LinkDisabled{}}, 3*smallPageSize)...)
	var w witness
	err := runnerOf(slowLog{log}, w.tail()).step(t.Context(), time.Now())
	if err != nil || w.records != 3*smallPageSize {
		t.Errorf("got %v, with %+v", err, w)
	}
}

func TestABatchNeverEndsInsideAnAppend(t *testing.T) {
	log := testlog.New(t)
	log.Write("long", slices.Repeat([]domain.Event{testlog.Blocked()}, batchSize-1)...)
	log.Write("banned", testlog.Created("banned"), testlog.Blocked())
	sizes := make(counter, 3)
	if err := runnerOf(log, NewTail(eventstore.Bookmark{}, nil, sizes)).step(t.Context(), time.Now()); err != nil {
		t.Fatal(err)
	}
	if first, second := <-sizes, <-sizes; first != batchSize-1 || second != 2 {
		t.Errorf("the batches had %d and %d records", first, second)
	}
}

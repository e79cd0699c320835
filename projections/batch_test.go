package projections

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

// A recorder is a Draft that notes where each batch ended. It cannot apply a LinkPurged.
type recorder struct {
	at      eventstore.Bookmark
	applied int
	ends    []int
	// beforeSwitch runs after the draft has caught up, and before it reads the records that remain.
	beforeSwitch func()
}

func (r *recorder) Progress(context.Context) (eventstore.Progress, error) {
	return eventstore.Progress{Bookmark: r.at}, nil
}

func (r *recorder) Apply(_ context.Context, _ eventstore.Bookmark, records []eventstore.Record) error {
	for _, record := range records {
		if record.Type == (domain.LinkPurged{}).Type() {
			return record.Fault(errors.New("unknown"))
		}
	}
	r.at = records[len(records)-1].Bookmark()
	r.applied += len(records)
	r.ends = append(r.ends, r.applied)
	return nil
}

func (r *recorder) Switch(
	ctx context.Context, from eventstore.Bookmark, readRemaining func(context.Context) ([]eventstore.Record, error),
) error {
	r.beforeSwitch()
	records, err := readRemaining(ctx)
	if err != nil {
		return err
	}
	return r.Apply(ctx, from, records)
}

func (*recorder) MarkCurrent(context.Context, eventstore.Bookmark, time.Time) error { return nil }
func (*recorder) Halt(context.Context, string) error                                { return nil }
func (*recorder) Finish(context.Context) error                                      { return nil }
func (*recorder) BatchSize() int                                                    { return batchSize }

func (r *recorder) follow(t *testing.T, log eventstore.Reader) error {
	return NewRunner(log, r, time.Second, slog.New(slog.DiscardHandler)).CatchUp(t.Context())
}

// writeAppends writes appends of these sizes to one stream.
func writeAppends(log testlog.Log, sizes ...int) {
	for _, size := range sizes {
		log.Write("menu", slices.Repeat([]domain.Event{domain.LinkDisabled{}}, size)...)
	}
}

func TestABatchFromOneStreamEndsBetweenAppends(t *testing.T) {
	for name, c := range map[string]struct {
		slow              bool
		appends, wantEnds []int
	}{
		"an append across the limit":     {false, []int{batchSize - 1, 2}, []int{batchSize - 1, batchSize + 1}},
		"an append longer than a batch":  {false, []int{batchSize + 1}, []int{batchSize + 1}},
		"a slow store, across the limit": {true, []int{49, 2}, []int{49, 51}},
		"a slow store, a long append":    {true, []int{120, 40}, []int{120, 160}},
		"a slow store, an exact fit":     {true, []int{smallPageSize}, []int{smallPageSize}},
	} {
		t.Run(name, func(t *testing.T) {
			log := testlog.New(t)
			writeAppends(log, c.appends...)
			var reader eventstore.Reader = log
			if c.slow {
				reader = slowLog{log}
			}
			var model recorder
			if err := model.follow(t, reader); err != nil || !slices.Equal(model.ends, c.wantEnds) {
				t.Errorf("the batches ended after %v, with %v; want %v", model.ends, err, c.wantEnds)
			}
		})
	}
}

func TestABatchOfLargeRecordsStopsEarly(t *testing.T) {
	log := testlog.New(t)
	large := domain.LinkRetargeted{URL: domain.Destination(strings.Repeat("a", 9000))}
	for range pageSize/50 + 2 {
		log.Write("menu", slices.Repeat([]domain.Event{large}, 50)...)
	}
	var model recorder
	want := []int{pageSize - 50, pageSize + 100}
	if err := model.follow(t, log); err != nil || !slices.Equal(model.ends, want) {
		t.Errorf("the batches ended after %v, with %v; want %v", model.ends, err, want)
	}
}

func TestAModelHaltsBeforeTheAppendThatItCannotApply(t *testing.T) {
	log := testlog.New(t)
	log.Write("before", testlog.Created("before"))
	log.Write("menu", testlog.Created("menu"), domain.LinkPurged{})
	var model recorder
	if err := model.follow(t, log); !halts(err) || model.applied != 1 {
		t.Errorf("it applied %d records, with %v; want 1 and a halt", model.applied, err)
	}
}

// A changingLog is slow, and calls afterRead after each read that succeeds.
type changingLog struct {
	eventstore.Reader
	afterRead func()
}

func (l *changingLog) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	records, err := slowLog{l.Reader}.ReadAll(ctx, after, limit)
	if err == nil {
		l.afterRead()
	}
	return records, err
}

func TestARebuildsLastRecordsEndBetweenAppends(t *testing.T) {
	log := testlog.New(t)
	// The first append holds the head at the switch. The second lands just after, and a small batch would cut it.
	reader := &changingLog{Reader: log}
	draft := recorder{beforeSwitch: func() { writeAppends(log, smallPageSize+10) }}
	reader.afterRead = func() {
		reader.afterRead = func() {}
		writeAppends(log, smallPageSize)
	}
	err := Rebuild(t.Context(), reader, &draft, func(RebuildProgress) {})
	if want := []int{smallPageSize + 10}; err != nil || !slices.Equal(draft.ends, want) {
		t.Errorf("the batches ended after %v, with %v; want %v", draft.ends, err, want)
	}
}

func TestReadsFromBeforeAndAfterARewindAreNeverJoined(t *testing.T) {
	for name, appends := range map[string][]int{"in one append": {70}, "in two appends": {40, 30}} {
		t.Run(name, func(t *testing.T) {
			log, restored := testlog.New(t), testlog.New(t)
			writeAppends(restored, 80)
			reader := &changingLog{Reader: log}
			reader.afterRead = func() { reader.Reader = restored }
			draft := recorder{beforeSwitch: func() { writeAppends(log, appends...) }}
			err := Rebuild(t.Context(), reader, &draft, func(RebuildProgress) {})
			if !errors.Is(err, ErrRewound) || draft.applied != 0 {
				t.Errorf("it applied %d records, with %v", draft.applied, err)
			}
		})
	}
}

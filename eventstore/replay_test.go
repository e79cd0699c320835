package eventstore_test

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

const (
	edits = 3000
	menu  = eventstore.Stream("link-menu")
	page  = 64
)

// longLink gives a log with a link whose title, at each revision after the first, is that revision.
func longLink(t *testing.T) (testlog.Log, *testlog.Counted) {
	log := testlog.New(t)
	log.Write("menu", testlog.Created("menu"))
	log.WriteEdits("menu", edits)
	return log, testlog.Count(log)
}

func wantRevision(t *testing.T, link domain.Link, err error, revision domain.Revision) {
	t.Helper()
	if err != nil || link.Revision != revision || link.Title != domain.Title(fmt.Sprint(revision)) {
		t.Errorf("got revision %d titled %q, %v; want revision %d", link.Revision, link.Title, err, revision)
	}
}

func TestALongStreamIsReplayedOnceAndIsNeverStale(t *testing.T) {
	log, counted := longLink(t)
	var loading sync.WaitGroup
	const loaders = 8
	for range loaders {
		loading.Go(func() {
			link, err := eventstore.LoadLink(t.Context(), counted, "menu")
			wantRevision(t, link, err, edits)
		})
	}
	loading.Wait()
	if read := counted.Take(); read > edits+edits/32+2*page*loaders {
		t.Errorf("%d loads at once read %d records of %d", loaders, read, edits)
	}
	for revision := domain.Revision(edits + 1); revision < edits+70; revision++ {
		log.WriteEdits("menu", 1)
		link, err := eventstore.LoadLink(t.Context(), counted, "menu")
		wantRevision(t, link, err, revision)
		if read := counted.Take(); read > 33 {
			t.Fatalf("a load at revision %d read %d records", revision, read)
		}
	}
}

func TestAnEarlierStateCostsWhatItsDistanceDoes(t *testing.T) {
	_, counted := longLink(t)
	if _, err := eventstore.LoadLink(t.Context(), counted, "menu"); err != nil {
		t.Fatal(err)
	}
	for _, back := range []int{0, 1, 24, 25, 26, 57, 100, 500, edits - 1} {
		counted.Take()
		revision := domain.Revision(edits - back)
		link, err := eventstore.LoadThrough[domain.Link](t.Context(), counted, menu, revision)
		wantRevision(t, link, err, revision)
		if read := counted.Take(); read > 4*back+2*page {
			t.Errorf("going back %d events read %d records", back, read)
		}
	}
}

// A changedLog shows only the records that keep allows, and fails after some reads.
type changedLog struct {
	eventstore.Store
	keep      func(eventstore.Record) bool
	readsLeft int
}

func (l *changedLog) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	l.readsLeft--
	if l.readsLeft < 0 {
		return nil, eventstore.ErrUnavailable
	}
	records, err := l.Store.ReadRange(ctx, stream, from, limit+1)
	records = slices.DeleteFunc(records, func(record eventstore.Record) bool { return !l.keep(record) })
	return records[:min(limit, len(records))], err
}

func TestAReplayThatIsCutShortCarriesOnNextTime(t *testing.T) {
	log, _ := longLink(t)
	slow := &changedLog{Store: log, keep: func(eventstore.Record) bool { return true }}
	reader := testlog.Count(slow)
	for range edits / (9 * page) * 2 {
		slow.readsLeft = 10
		if link, err := eventstore.LoadLink(t.Context(), reader, "menu"); err == nil {
			wantRevision(t, link, err, edits)
			return
		}
	}
	t.Error("loads of ten pages each never reached the end")
}

func TestAGapIsFoundWhereverItFallsInAPage(t *testing.T) {
	log, _ := longLink(t)
	for _, missing := range []domain.Revision{0, 31, 32, 63, 64, 126, 127, edits - 1} {
		keep := func(record eventstore.Record) bool { return record.Revision != missing }
		reader := testlog.Count(&changedLog{Store: log, keep: keep, readsLeft: edits})
		for range 2 {
			if _, err := eventstore.LoadLink(t.Context(), reader, "menu"); !errors.Is(err, eventstore.ErrGap) {
				t.Errorf("without revision %d, LoadLink = %v", missing, err)
			}
		}
		if _, err := eventstore.ReadWhole(t.Context(), reader, menu); !errors.Is(err, eventstore.ErrGap) {
			t.Errorf("without revision %d, ReadWhole = %v", missing, err)
		}
	}
}

func TestASnapshotIsNotTrustedOnceTheLogHasLostItsEvent(t *testing.T) {
	for _, kept := range []int{100, edits} {
		_, counted := longLink(t)
		if _, err := eventstore.LoadLink(t.Context(), counted, "menu"); err != nil {
			t.Fatal(err)
		}
		other := testlog.New(t)
		other.Write("menu", testlog.Created("elsewhere"))
		other.WriteEdits("menu", kept)
		reader := eventstore.WithSnapshots(other, counted.Snapshots())
		if _, err := eventstore.LoadLink(t.Context(), reader, "menu"); !errors.Is(err, eventstore.ErrUnavailable) {
			t.Errorf("the first load = %v", err)
		}
		link, err := eventstore.LoadLink(t.Context(), reader, "menu")
		if err != nil || !strings.HasSuffix(string(link.URL), "elsewhere") {
			t.Errorf("the second load leads to %s, %v", link.URL, err)
		}
	}
}

func TestSeekAfterMissesNothingAndReadsLittle(t *testing.T) {
	log, counted := longLink(t)
	records := log.All(eventstore.Position{})
	for _, after := range []int{0, 1, 63, 64, 1499, 1500, edits - 1, edits} {
		start, err := eventstore.SeekAfter(t.Context(), counted, menu, records[after].Position, edits+1)
		extra := after + 1 - int(start)
		if read := counted.Take(); err != nil || extra < 0 || extra >= page || read > bits.Len(edits) {
			t.Errorf("after revision %d it starts at %d, having read %d records, %v", after, start, read, err)
		}
	}
}

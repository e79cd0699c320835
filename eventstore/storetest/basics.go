package storetest

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

func bytesAreKept(t *testing.T, l log) {
	stream := l.stream("menu")
	want := Records(stream, 0, 1)[0]
	// Spacing, key order, repeats and escapes are what a JSON column would change.
	want.Envelope = []byte(`{ "z":1.0, "a":"<\u0041\u0000>", "a":"é" }`)
	want.Data = []byte("{\n\t\"b\": 1e2\n}")
	want.Private = []byte(`{"url": "` + strings.Repeat("a&", 50_000) + `"}`)
	want.Position = l.append([]eventstore.Record{want})
	last, _, err := l.ReadLast(t.Context(), stream)
	l.check(err)
	for how, got := range map[string][]eventstore.Record{
		"ReadStream": l.read(stream),
		"ReadLast":   {last},
		"ReadAll":    l.readAll(l.start, 10),
	} {
		if !reflect.DeepEqual(got, []eventstore.Record{want}) {
			t.Errorf("%s gave %.300v", how, got)
		}
	}
}

func missingStream(t *testing.T, l log) {
	_, found, err := l.ReadLast(t.Context(), l.stream("missing"))
	if records := l.read(l.stream("missing")); len(records) != 0 || found || err != nil {
		t.Errorf("ReadStream gave %d records; ReadLast gave %v, %v", len(records), found, err)
	}
}

func caseSensitiveNames(t *testing.T, l log) {
	upper, lower := Records(l.stream("Menu"), 0, 1), Records(l.stream("menu"), 0, 1)
	l.append(upper)
	l.append(lower)
	if got := idsOf(l.read(l.stream("Menu"))); !slices.Equal(got, idsOf(upper)) {
		t.Errorf("Menu holds %v, want %v", got, idsOf(upper))
	}
}

func refusedAppends(t *testing.T, l log) {
	stream := l.stream("menu")
	stored := Records(stream, 0, 3)
	head := l.append(stored)
	for name, records := range map[string][]eventstore.Record{
		"a new stream that exists":  Records(stream, 0, 1),
		"an old revision":           Records(stream, 2, 2),
		"a future revision":         Records(stream, 4, 1),
		"a stream that is missing":  Records(l.stream("missing"), 1, 1),
		"a repeat with a new end":   append(stored[:1:1], Records(stream, 1, 1)...),
		"a repeat that runs longer": append(stored[:3:3], Records(stream, 3, 1)...),
	} {
		if _, err := l.try(records); !errors.Is(err, eventstore.ErrConflict) {
			t.Errorf("%s: %v, want a conflict", name, err)
		}
	}
	if l.head() != head {
		t.Error("a refused append moved the head")
	}
}

func malformedAppends(t *testing.T, l log) {
	stream := l.stream("menu")
	huge := Records(stream, 0, 1)
	huge[0].Data = make([]byte, 1<<20)
	for name, records := range map[string][]eventstore.Record{
		"no records":       nil,
		"another stream's": Records(l.stream("other"), 0, 1),
		"a wrong revision": Records(stream, 1, 1),
		"too large":        huge,
	} {
		_, err := l.Append(t.Context(), stream, eventstore.NoStream, records...)
		if err == nil || errors.Is(err, eventstore.ErrConflict) || errors.Is(err, eventstore.ErrUnavailable) {
			t.Errorf("%s: %v, want an error that nobody would retry", name, err)
		}
	}
	if l.head() != l.start {
		t.Error("a malformed append moved the head")
	}
}

func repeatedAppends(t *testing.T, l log) {
	stream := l.stream("menu")
	batches := [][]eventstore.Record{Records(stream, 0, 2), Records(stream, 2, 1), Records(stream, 3, 2)}
	var positions []eventstore.Position
	for _, batch := range batches {
		positions = append(positions, l.append(batch))
	}
	before := l.read(stream)
	for i, batch := range batches {
		batch[0].Data = []byte(`{"only the IDs":"are compared"}`)
		if got := l.append(batch); got != positions[i] {
			t.Errorf("repeat %d is at %v, want %v", i, got, positions[i])
		}
	}
	if after := l.readAll(l.start, 100); !reflect.DeepEqual(after, before) {
		t.Errorf("repeats changed the log to %v", after)
	}
}

func manyAppends(t *testing.T, l log) {
	menu, sale := Records(l.stream("menu"), 0, 2), Records(l.stream("sale"), 0, 1)
	want := []eventstore.Record{menu[0], sale[0], menu[1]}
	l.check(l.AppendMany(t.Context(), nil))
	l.check(l.AppendMany(t.Context(), want[:2]))
	l.check(l.AppendMany(t.Context(), want))
	if err := l.AppendMany(t.Context(), Records(l.stream("sale"), 0, 1)); !errors.Is(err, eventstore.ErrConflict) {
		t.Errorf("another record in a place that is taken gave %v", err)
	}
	if got := l.readAll(l.start, 100); !slices.Equal(idsOf(got), idsOf(want)) {
		t.Errorf("the log holds %v, want %v", idsOf(got), idsOf(want))
	}
}

func longStream(t *testing.T, l log) {
	stream := l.stream("long")
	var want []eventstore.Record
	for len(want) < 1500 {
		batch := Records(stream, domain.Revision(len(want)), 300)
		l.append(batch)
		want = append(want, batch...)
	}
	last, _, err := l.ReadLast(t.Context(), stream)
	if got := l.read(stream); !slices.Equal(idsOf(got), idsOf(want)) || err != nil || last.Revision != 1499 {
		t.Errorf("read %d of %d records; the last is revision %d, %v", len(got), len(want), last.Revision, err)
	}
}

func rangedReads(t *testing.T, l log) {
	const length = 7
	stream := l.stream("menu")
	l.append(Records(stream, 0, length))
	l.append(Records(l.stream("menu2"), 0, length))
	whole := l.read(stream)
	for from := range length + 3 {
		for _, limit := range []int{1, 3, length, 100} {
			got, err := l.ReadRange(t.Context(), stream, domain.Revision(from), limit)
			want := whole[min(from, length):min(from+limit, length)]
			same := func(a, b eventstore.Record) bool { return reflect.DeepEqual(a, b) }
			if err != nil || !slices.EqualFunc(got, want, same) {
				t.Errorf("%d from revision %d gave %v, %v; want %v", limit, from, idsOf(got), err, idsOf(want))
			}
		}
		got, err := l.ReadRange(t.Context(), l.stream("missing"), domain.Revision(from), 1)
		if len(got) > 0 || err != nil {
			t.Errorf("a missing stream gave %v, %v from revision %d", idsOf(got), err, from)
		}
	}
}

func pagedReads(t *testing.T, l log) {
	var want []eventstore.Record
	var last eventstore.Position
	streams := []eventstore.Stream{l.stream("a"), eventstore.AccountStream(domain.AccountID(l.unique))}
	for round := range domain.Revision(5) {
		for _, stream := range streams {
			batch := Records(stream, 2*round, 2)
			last = l.append(batch)
			want = append(want, batch...)
		}
	}
	var got []eventstore.Record
	for after := l.start; len(got) < len(want); {
		page := l.readAll(after, 3)
		if len(page) != min(3, len(want)-len(got)) {
			t.Fatalf("the page after %d records has %d", len(got), len(page))
		}
		for _, record := range page {
			if !after.Before(record.Position) {
				t.Fatalf("position %v follows %v", record.Position, after)
			}
			after = record.Position
			got = append(got, record)
		}
	}
	if !slices.Equal(idsOf(got), idsOf(want)) {
		t.Error("the log is not in commit order")
	}
	if newest, err := l.Newest(t.Context()); err != nil || newest != got[len(got)-1].Bookmark() {
		t.Errorf("the newest event is %+v, with the error %v", newest, err)
	}
	if head := l.head(); head != last || head != got[len(got)-1].Position || len(l.readAll(head, 3)) != 0 {
		t.Errorf("the head is %v and the last append is at %v", head, last)
	}
}

func reopening(t *testing.T, l log) {
	records := Records(l.stream("menu"), 0, 2)
	position := l.append(records)
	l.check(l.Close())
	other := l.client()
	got := other.read(l.stream("menu"))
	if !slices.Equal(idsOf(got), idsOf(records)) || other.head() != position || other.append(records) != position {
		t.Errorf("after reopening, the stream holds %v and the head is %v", idsOf(got), other.head())
	}
}

func everyCall(ctx context.Context, l log) map[string]error {
	stream := l.stream("menu")
	errs := map[string]error{}
	_, errs["Append"] = l.Append(ctx, stream, eventstore.NoStream, Records(stream, 0, 1)...)
	_, errs["ReadStream"] = l.ReadStream(ctx, stream)
	_, errs["ReadRange"] = l.ReadRange(ctx, stream, 0, 1)
	_, _, errs["ReadLast"] = l.ReadLast(ctx, stream)
	_, errs["ReadAll"] = l.ReadAll(ctx, l.start, 1)
	_, errs["Head"] = l.Head(ctx)
	_, errs["Newest"] = l.Newest(ctx)
	return errs
}

func endedContext(t *testing.T, l log) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for call, err := range everyCall(ctx, l) {
		if !errors.Is(err, eventstore.ErrUnavailable) || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", call, err)
		}
	}
}

func closedStore(t *testing.T, l log) {
	l.check(l.Close())
	for call, err := range everyCall(t.Context(), l) {
		if !errors.Is(err, eventstore.ErrUnavailable) {
			t.Errorf("%s: %v", call, err)
		}
	}
}

func wakesFollowers(t *testing.T, l log) {
	// Twice, so that a false hint from connecting cannot pass for both.
	for revision := range domain.Revision(2) {
		changed := l.Changed()
		l.append(Records(l.stream("menu"), revision, 1))
		select {
		case <-changed:
		case <-time.After(30 * time.Second):
			t.Fatal("no hint came")
		}
	}
}

package projections

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/eventstore"
)

const (
	batchSize      = 2000
	smallBatchSize = 50
	// Every call has a limit, so that a dead connection is noticed and replaced.
	readTimeout  = 5 * time.Second
	applyTimeout = 30 * time.Second
)

// ErrRewound means that the log no longer holds the event that a model applied last.
var ErrRewound = errors.New("the log no longer holds the event that this model applied last: see `linkledger recover`")

func within[T any](ctx context.Context, limit time.Duration, call func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return call(ctx)
}

// readBatch gives the next records, or none at the end of the log. If a whole batch
// takes too long it asks for a small one, so that a slow store still makes progress.
func readBatch(
	ctx context.Context, log eventstore.Reader, after eventstore.Position, size int,
) ([]eventstore.Record, error) {
	read := func(limit int) ([]eventstore.Record, error) {
		patience := readTimeout * time.Duration(max(1, limit/batchSize))
		return within(
			ctx,
			patience,
			func(ctx context.Context) ([]eventstore.Record, error) { return log.ReadAll(ctx, after, limit) },
		)
	}
	records, err := read(size)
	if errors.Is(err, context.DeadlineExceeded) {
		records, err = read(smallBatchSize)
		return wholeAppends(records, smallBatchSize), err
	}
	return wholeAppends(records, size), err
}

// wholeAppends leaves the last stream's records for the next batch, if the limit may have cut an append in two.
// Otherwise a model could show a state that never was, such as a link without the block that it was imported with.
func wholeAppends(records []eventstore.Record, limit int) []eventstore.Record {
	if len(records) == limit {
		for end := limit - 1; end > 0; end-- {
			if records[end-1].Stream != records[end].Stream {
				return records[:end]
			}
		}
	}
	return records
}

// readAhead starts to read a batch, so that the last can be applied meanwhile, and gives the wait for it. That is nil
// at the head.
func readAhead(
	ctx context.Context, log eventstore.Reader, after, head eventstore.Position, size int,
) func() ([]eventstore.Record, error) {
	if !after.Before(head) {
		return nil
	}
	var records []eventstore.Record
	var reading errgroup.Group
	reading.Go(func() (err error) {
		records, err = readBatch(ctx, log, after, size)
		return err
	})
	return func() ([]eventstore.Record, error) {
		err := reading.Wait()
		return records, err
	}
}

// A follower applies the log to one model.
type follower struct {
	log       eventstore.Reader
	model     Model
	batchSize int
	// onRead is given each batch as soon as it is read, before it is known to follow the model's bookmark.
	onRead func([]eventstore.Record)
	// onApplied is given each batch once the model has stored it.
	onApplied func([]eventstore.Record)
}

func ignore([]eventstore.Record) {}

// catchUp applies the log to a model through head, and gives the bookmark reached. A log can be rewound and grow
// again between any two reads, with no error to show for it, so each batch is read first and its start verified after.
func (f follower) catchUp(
	ctx context.Context, at eventstore.Bookmark, head eventstore.Position,
) (eventstore.Bookmark, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !at.Position.Before(head) {
		return at, verify(ctx, f.log, at)
	}
	for next := readAhead(ctx, f.log, at.Position, head, f.batchSize); next != nil; {
		records, err := next()
		if err != nil {
			// EventStoreDB cannot read from a position that was handed out before a rewind.
			if errors.Is(verify(ctx, f.log, at), ErrRewound) {
				return at, ErrRewound
			}
			return at, err
		}
		f.onRead(records)
		if err := verify(ctx, f.log, at); err != nil {
			return at, err
		}
		if len(records) == 0 {
			return at, fmt.Errorf("the log ends at %s, before its head at %s", at.Position, head)
		}
		next = readAhead(ctx, f.log, records[len(records)-1].Position, head, f.batchSize)
		if err := apply(ctx, f.model, at, records); err != nil {
			return at, err
		}
		at = records[len(records)-1].Bookmark()
		f.onApplied(records)
	}
	return at, nil
}

// apply applies a batch. If one record is at fault it still applies those before it, so the model halts exactly there.
func apply(ctx context.Context, model Model, at eventstore.Bookmark, records []eventstore.Record) error {
	bounded, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	err := model.Apply(bounded, at, records)
	if fault, ok := errors.AsType[*eventstore.RecordError](err); ok {
		good := slices.IndexFunc(records, func(r eventstore.Record) bool { return r.Position == fault.Position })
		if good > 0 {
			if earlier := apply(ctx, model, at, records[:good]); earlier != nil {
				return earlier
			}
		}
	}
	return err
}

// verify checks that the log still holds a bookmark's event, at its position.
func verify(ctx context.Context, log eventstore.Reader, at eventstore.Bookmark) error {
	if at.Stream == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	held, err := log.Holds(ctx, at)
	if err == nil && !held {
		return ErrRewound
	}
	return err
}

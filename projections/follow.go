package projections

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"linkledger/eventstore"
)

// Every call has a time limit, so that a dead connection is noticed and replaced.
const (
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

// catchUp applies the log to a model through head, and gives the bookmark reached.
// A log can be rewound and grow again between any two reads, with no error to show for it. So after reading each
// batch, it checks that the log still has the event that the batch should follow.
func (f follower) catchUp(
	ctx context.Context, at eventstore.Bookmark, head eventstore.Position,
) (eventstore.Bookmark, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !at.Position.Before(head) {
		return at, verify(ctx, f.log, at)
	}
	awaitBatch := readAhead(ctx, f.log, at.Position, head, f.batchSize)
	for awaitBatch != nil {
		records, err := awaitBatch()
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
		awaitBatch = readAhead(ctx, f.log, records[len(records)-1].Position, head, f.batchSize)
		if err := apply(ctx, f.model, at, records); err != nil {
			return at, err
		}
		at = records[len(records)-1].Bookmark()
		f.onApplied(records)
	}
	return at, nil
}

// apply applies a batch. If one record can never be applied, it still applies the appends before that record's own,
// so that the model halts as near to the fault as it can without showing half of an append.
func apply(ctx context.Context, model Model, at eventstore.Bookmark, records []eventstore.Record) error {
	bounded, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	err := model.Apply(bounded, at, records)
	if fault, ok := errors.AsType[*eventstore.RecordError](err); ok {
		bad := slices.IndexFunc(records, func(r eventstore.Record) bool { return r.Position == fault.Position })
		if good := withoutLastAppend(records[:bad+1]); len(good) > 0 {
			return cmp.Or(apply(ctx, model, at, good), err)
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

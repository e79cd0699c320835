package projections

import (
	"cmp"
	"context"
	"errors"

	"linkledger/eventstore"
)

// A Draft is an empty copy of a model, built beside the one that is serving.
type Draft interface {
	Model
	// BatchSize is how many records it should be given at once.
	BatchSize() int
	// Finish does the slow work that is best left until the draft is full, such as indexing.
	Finish(ctx context.Context) error
	// Switch makes the draft the live model, in one step. It stops the live model from moving
	// and then applies what rest gives, so that no reader sees the model go back in time.
	Switch(ctx context.Context, from eventstore.Bookmark, rest func(context.Context) ([]eventstore.Record, error)) error
}

// RebuildProgress is how far a rebuild has come. Positions are not counts, so Done is an estimate.
type RebuildProgress struct {
	Events int
	Done   float64
}

// Rebuild fills a draft from the whole log and makes it live. If it fails, the live model is untouched.
func Rebuild(ctx context.Context, log eventstore.Reader, draft Draft, report func(RebuildProgress)) error {
	var at eventstore.Bookmark
	events := 0
	advance := func(ctx context.Context) error {
		head, err := within(ctx, readTimeout, log.Head)
		if err != nil {
			return err
		}
		filler := follower{log: log, model: draft, batchSize: draft.BatchSize(), onRead: ignore}
		filler.onApplied = func(records []eventstore.Record) {
			events += len(records)
			report(
				RebuildProgress{
					Events: events,
					Done:   min(1, float64(records[len(records)-1].Position.Commit)/float64(head.Commit)),
				},
			)
		}
		at, err = filler.catchUp(ctx, at, head)
		return err
	}
	switchOver := func(ctx context.Context) error {
		return draft.Switch(
			ctx, at, func(ctx context.Context) ([]eventstore.Record, error) { return readRest(ctx, log, at.Position) },
		)
	}
	for _, step := range []func(context.Context) error{advance, draft.Finish, advance, switchOver} {
		if err := step(ctx); errors.Is(err, eventstore.ErrBookmarkMoved) {
			return errors.New("another rebuild has taken this one's place, or its draft was lost")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// readRest stops at the head as it is now, which the live model cannot be past. A busy log has no other end.
func readRest(
	ctx context.Context, log eventstore.Reader, after eventstore.Position,
) (rest []eventstore.Record, err error) {
	head, err := within(ctx, readTimeout, log.Head)
	for err == nil && after.Before(head) {
		var records []eventstore.Record
		if records, err = readBatch(ctx, log, after, batchSize); len(records) == 0 {
			return nil, cmp.Or(err, ErrRewound)
		}
		rest, after = append(rest, records...), records[len(records)-1].Position
	}
	return rest, err
}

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
	// Switch makes the draft the live model, in one step. It stops the live model from moving and
	// then applies what readRemaining gives, so that no reader sees the model go back in time.
	Switch(
		ctx context.Context, from eventstore.Bookmark, readRemaining func(context.Context) ([]eventstore.Record, error),
	) error
}

// RebuildProgress is how far a rebuild has come. Positions are not counts, so Done is an estimate.
type RebuildProgress struct {
	Events int
	Done   float64
}

// Rebuild fills a draft from the whole log and makes it live. If it fails, the live model is untouched.
func Rebuild(ctx context.Context, log eventstore.Reader, draft Draft, report func(RebuildProgress)) error {
	r := &rebuild{log: log, draft: draft, report: report}
	// Finishing takes a while, so the draft catches up again before the live model is held back for the switch.
	for _, step := range []func(context.Context) error{r.fill, draft.Finish, r.fill, r.switchOver} {
		err := step(ctx)
		if errors.Is(err, eventstore.ErrBookmarkMoved) {
			return errors.New("another rebuild has taken this one's place, or its draft was lost")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type rebuild struct {
	log    eventstore.Reader
	draft  Draft
	report func(RebuildProgress)

	at     eventstore.Bookmark
	events int
}

// fill applies the log to the draft, through its present head.
func (r *rebuild) fill(ctx context.Context) error {
	head, err := within(ctx, readTimeout, r.log.Head)
	if err != nil {
		return err
	}
	filler := follower{log: r.log, model: r.draft, batchSize: r.draft.BatchSize(), onRead: ignore}
	filler.onApplied = func(records []eventstore.Record) {
		r.events += len(records)
		reached := records[len(records)-1].Position
		r.report(RebuildProgress{Events: r.events, Done: min(1, float64(reached.Commit)/float64(head.Commit))})
	}
	r.at, err = filler.catchUp(ctx, r.at, head)
	return err
}

func (r *rebuild) switchOver(ctx context.Context) error {
	return r.draft.Switch(ctx, r.at, r.readRemaining)
}

// readRemaining gives the records that the draft lacks. A busy log never ends, so it stops once it has reached the
// present head, which the live model cannot be past.
func (r *rebuild) readRemaining(ctx context.Context) ([]eventstore.Record, error) {
	head, err := within(ctx, readTimeout, r.log.Head)
	if err != nil {
		return nil, err
	}
	var remaining []eventstore.Record
	for at := r.at; at.Position.Before(head); at = remaining[len(remaining)-1].Bookmark() {
		records, err := readBatch(ctx, r.log, at.Position, batchSize)
		if len(records) == 0 {
			return nil, cmp.Or(err, ErrRewound)
		}
		if err := verify(ctx, r.log, at); err != nil {
			return nil, err
		}
		remaining = append(remaining, records...)
	}
	return remaining, nil
}

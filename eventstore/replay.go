package eventstore

import (
	"context"
	"fmt"
)

// Loaded is a state, with the last event that went into it.
type Loaded[S any] struct {
	State S
	// Last has the revision NoStream if no event did.
	Last Envelope
	// Position is that of Last.
	Position Position
}

func startOf[S any]() Loaded[S] { return Loaded[S]{Last: Envelope{Revision: NoStream}} }

func anyEvent(Envelope) bool { return true }

// Replay gives what a stream adds up to now. It refuses a stream with an event missing, whose state would be a guess.
// If the reader has Snapshots, only the first replay of a long stream reads all of it.
func Replay[S State[S]](ctx context.Context, reader StreamReader, stream Stream) (Loaded[S], error) {
	r := newReplay[S](reader, stream, anyEvent)
	if err := r.nextPage(ctx); err != nil || r.done {
		return r.Loaded, err
	}
	if r.snapshots != nil {
		// There is a long way to go. Wait for any replay that is under way, and carry on from where it got to.
		unlock, _, err := r.snapshots.replays.Lock(ctx, stream)
		if err != nil {
			return r.Loaded, err
		}
		defer unlock()
		if newest := newestSnapshot[S](r.snapshots, stream, anyEvent); newest.Last.Revision > r.Last.Revision {
			r.Loaded = newest
		}
	}
	return r.finish(ctx)
}

// LoadWhile gives what a stream added up to before its first event that is not wanted. No later one may be wanted.
func LoadWhile[S State[S]](
	ctx context.Context, reader StreamReader, stream Stream, wanted func(Envelope) bool,
) (S, error) {
	loaded, err := newReplay[S](reader, stream, wanted).finish(ctx)
	return loaded.State, err
}

// A replay folds a stream, one page at a time.
type replay[S State[S]] struct {
	Loaded[S]
	reader StreamReader
	stream Stream
	// snapshots may be nil.
	snapshots *Snapshots
	// erasures is the snapshots' count of them when the replay began.
	erasures int64
	wanted   func(Envelope) bool
	done     bool
}

func newReplay[S State[S]](reader StreamReader, stream Stream, wanted func(Envelope) bool) *replay[S] {
	snapshots := snapshotsOf[S](reader)
	var erasures int64
	if snapshots != nil {
		erasures = snapshots.erasures.Load()
	}
	return &replay[S]{
		erasures:  erasures,
		Loaded:    newestSnapshot[S](snapshots, stream, wanted),
		reader:    reader,
		stream:    stream,
		snapshots: snapshots,
		wanted:    wanted,
	}
}

func (r *replay[S]) finish(ctx context.Context) (Loaded[S], error) {
	for !r.done {
		if err := r.nextPage(ctx); err != nil {
			return r.Loaded, err
		}
	}
	return r.Loaded, nil
}

// nextPage applies the next page. The page begins with the last event that was applied, to show that the log still
// has it. Snapshots are taken on the way, so a replay that runs out of time has not been wasted.
func (r *replay[S]) nextPage(ctx context.Context) error {
	records, err := ReadPage(ctx, r.reader, r.stream, max(r.Last.Revision, 0), pageSize)
	if err != nil {
		return err
	}
	r.done = len(records) < pageSize
	if r.Last.Revision != NoStream {
		if len(records) == 0 || records[0].ID != r.Last.ID {
			r.snapshots.forget(r.stream)
			return fmt.Errorf("%w: it no longer has event %d of %s", ErrUnavailable, r.Last.Revision, r.stream)
		}
		r.Position = records[0].Position
		records = records[1:]
	}
	for _, record := range records {
		event, err := Decode(record)
		if err != nil {
			return err
		}
		if !r.wanted(event.Envelope) {
			r.done = true
			return nil
		}
		r.State = r.State.Evolve(event.Fact())
		r.Last = event.Envelope
		r.Position = record.Position
		if r.snapshots != nil && snapshotDue(event.Revision) {
			r.snapshots.add(r.State, r.Last, r.erasures)
		}
	}
	return nil
}

package esdb

import (
	"context"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"linkledger/eventstore"
)

// Pages of $all start at the size that would do if every event were ours, and grow.
const (
	pageGrowth = 8
	maxPage    = 1024
)

// ReadAll implements eventstore.Reader.
func (s *Store) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	return ask(ctx, s, func(ctx context.Context, c *client.Client) ([]eventstore.Record, error) {
		w := walk{client: c, known: &s.foreign, direction: client.Forwards, at: after, wanted: limit}
		return w.collect(ctx)
	})
}

// Head implements eventstore.Reader. The position is always one that the server has just given.
func (s *Store) Head(ctx context.Context) (eventstore.Position, error) {
	newest, err := s.Newest(ctx)
	return newest.Position, err
}

// Newest implements eventstore.Reader.
func (s *Store) Newest(ctx context.Context) (eventstore.Bookmark, error) {
	return ask(ctx, s, func(ctx context.Context, c *client.Client) (eventstore.Bookmark, error) {
		w := walk{client: c, known: &s.foreign, direction: client.Backwards, wanted: 1}
		records, err := w.collect(ctx)
		if len(records) == 0 {
			return eventstore.Bookmark{}, err
		}
		return records[0].Bookmark(), err
	})
}

// A walk collects our events from $all, which the client cannot filter. It notes each foreign range
// as it crosses it, so that later walks can jump the range even if this one runs out of time.
type walk struct {
	client    *client.Client
	known     *foreignRanges
	direction client.Direction
	wanted    int

	// at is the last position passed, or zero before the first.
	at      eventstore.Position
	records []eventstore.Record
	// crossing is the range passed since our last event, if there is one.
	crossing *foreignRange
}

func (w *walk) collect(ctx context.Context) ([]eventstore.Record, error) {
	for size := 1; len(w.records) < w.wanted; size *= pageGrowth {
		size = min(max(size, w.wanted-len(w.records)), maxPage)
		more, err := w.page(ctx, size)
		if err != nil {
			return nil, err
		}
		before := w.at
		if w.crossing != nil {
			if err := w.jump(ctx); err != nil {
				return nil, err
			}
			w.known.add(*w.crossing)
		}
		if !more {
			break
		}
		if w.at != before {
			size = 0 // Our next event may be just beyond the range, so start again with a small page.
		}
	}
	return w.records, nil
}

// page passes up to size events, and reports whether there may be more.
func (w *walk) page(ctx context.Context, size int) (bool, error) {
	from := w.at
	options := client.ReadAllOptions{Direction: w.direction, From: client.Position(from)}
	atEdge := from == (eventstore.Position{})
	switch {
	case atEdge && w.direction == client.Forwards:
		options.From = client.Start{}
	case atEdge:
		options.From = client.End{}
	case w.direction == client.Forwards:
		size++ // Reading forwards, the server includes the event at the position, which has already been passed.
	}
	read, err := w.client.ReadAll(ctx, options, uint64(size))
	if err != nil {
		return false, err
	}
	err = drain(read, func(event *client.RecordedEvent) {
		size--
		if position(event.Position) != from && len(w.records) < w.wanted {
			w.pass(event)
		}
	})
	return size == 0, err
}

// pass moves the walk over one event.
func (w *walk) pass(event *client.RecordedEvent) {
	here := refOf(event)
	w.at = here.position
	switch {
	case eventstore.Stream(event.StreamID).Ours():
		w.records = append(w.records, toRecord(event))
		// A backwards walk is a read of the head. The next one will cross the same range, so even a short one is noted.
		if w.crossing != nil && w.direction == client.Backwards {
			w.known.add(*w.crossing)
		}
		w.crossing = nil
	case w.crossing == nil:
		w.crossing = &foreignRange{first: here.position, last: here}
	default:
		w.crossing.extend(foreignRange{first: here.position, last: here})
	}
}

// jump moves to the far end of the known range that the walk has entered, if the log still has that range.
func (w *walk) jump(ctx context.Context) error {
	known, ok := w.known.around(w.at)
	if !ok {
		return nil
	}
	held, err := w.holds(ctx, known.last)
	if err != nil {
		return err
	}
	if !held {
		w.known.forget(known)
		return nil
	}
	w.crossing.extend(known)
	w.at = known.first
	if w.direction == client.Forwards {
		w.at = known.last.position
	}
	return nil
}

func (w *walk) holds(ctx context.Context, wanted eventRef) (bool, error) {
	if wanted == w.crossing.last {
		return true, nil
	}
	found, err := refAt(ctx, w.client, wanted.position)
	code := status.Code(err)
	if code == codes.InvalidArgument || (code == codes.Unknown && ctx.Err() == nil) {
		// A restored log cannot be read at an old position. Forgetting a range by mistake costs only time.
		return false, nil
	}
	return err == nil && found == wanted, err
}

// ListLinks implements eventstore.Reader. EventStoreDB has no index of streams, so this reads the whole log.
func (s *Store) ListLinks(ctx context.Context, after eventstore.LinkCursor, limit int) (eventstore.LinkPage, error) {
	records, err := s.ReadAll(ctx, after.Position, limit)
	return eventstore.LinkPageOf(records, limit), err
}

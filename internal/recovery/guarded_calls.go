package recovery

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ReadStream implements eventstore.Reader.
func (g *Guard) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	return g.read(ctx, func() ([]eventstore.Record, error) { return g.Store.ReadStream(ctx, stream) })
}

// ReadRange implements eventstore.Reader.
func (g *Guard) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	return g.read(ctx, func() ([]eventstore.Record, error) { return g.Store.ReadRange(ctx, stream, from, limit) })
}

// ReadLast implements eventstore.Reader.
func (g *Guard) ReadLast(
	ctx context.Context, stream eventstore.Stream,
) (last eventstore.Record, found bool, err error) {
	err = g.call(ctx, func() (_ eventstore.Bookmark, err error) {
		last, found, err = g.Store.ReadLast(ctx, stream)
		return last.Bookmark(), err
	})
	if err != nil {
		return eventstore.Record{}, false, err
	}
	return last, found, nil
}

func (g *Guard) read(
	ctx context.Context, read func() ([]eventstore.Record, error),
) (records []eventstore.Record, err error) {
	err = g.call(ctx, func() (last eventstore.Bookmark, err error) {
		if records, err = read(); len(records) > 0 {
			last = records[len(records)-1].Bookmark()
		}
		return last, err
	})
	if err != nil {
		return nil, err
	}
	return records, nil
}

// Head implements eventstore.Reader. A head confirms a 404, so it is guarded as a stream is.
func (g *Guard) Head(ctx context.Context) (head eventstore.Position, err error) {
	err = g.call(ctx, func() (_ eventstore.Bookmark, err error) {
		head, err = g.Store.Head(ctx)
		return eventstore.Bookmark{}, err
	})
	return head, err
}

// Holds implements eventstore.Reader. The caller will rely on an event that is held, so it counts as read.
func (g *Guard) Holds(ctx context.Context, at eventstore.Bookmark) (held bool, err error) {
	err = g.call(ctx, func() (met eventstore.Bookmark, err error) {
		if held, err = g.Store.Holds(ctx, at); held {
			met = at
		}
		return met, err
	})
	return held && err == nil, err
}

// Append implements eventstore.Store.
func (g *Guard) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (position eventstore.Position, err error) {
	if stream == eventstore.IDStream {
		// Reserving IDs on a rewound log would issue codes twice. It is rare, so it can afford the fullest check.
		g.askOthers(ctx)
		if err := g.checkNow(ctx); err != nil {
			return position, err
		}
	}
	err = g.call(ctx, func() (last eventstore.Bookmark, err error) {
		if position, err = g.Store.Append(ctx, stream, expected, records...); err == nil {
			last = placed(records[len(records)-1], position)
		}
		return last, err
	})
	return position, err
}

// AppendPair implements eventstore.Store.
func (g *Guard) AppendPair(
	ctx context.Context, first, second eventstore.Record,
) (position eventstore.Position, wroteBoth bool, err error) {
	err = g.call(ctx, func() (_ eventstore.Bookmark, err error) {
		if position, wroteBoth, err = g.Store.AppendPair(ctx, first, second); wroteBoth {
			return placed(second, position), err
		}
		return placed(first, position), err
	})
	return position, wroteBoth, err
}

// AppendMany implements eventstore.Store. The records may reserve IDs, so the log is always checked first.
func (g *Guard) AppendMany(ctx context.Context, records []eventstore.Record) error {
	if err := g.checkNow(ctx); err != nil {
		return err
	}
	return g.distrustAfter(g.Store.AppendMany(ctx, records))
}

// placed gives the bookmark of a record that has just been appended.
func placed(record eventstore.Record, position eventstore.Position) eventstore.Bookmark {
	record.Position = position
	return record.Bookmark()
}

// call makes a call of the store, which gives the last event that it read or wrote, if there is one.
//
// The log must be trusted both before and after, since a call can wait through a fail-over. It may then have been
// answered by a server that has lost events, or late, by one whose events have been lost.
func (g *Guard) call(ctx context.Context, use func() (last eventstore.Bookmark, err error)) error {
	if err := g.checkIfDue(ctx); err != nil {
		return err
	}
	gapsBefore := g.gaps.Load()
	last, err := use()
	if err != nil {
		return g.distrustAfter(err)
	}
	if err := g.checkIfDue(ctx); err != nil {
		return err
	}
	if last.Stream != "" && g.gaps.Load() != gapsBefore {
		if err := g.checkHolds(ctx, last); err != nil {
			return g.distrustAfter(err)
		}
	}
	g.noteMet(last)
	return nil
}

// noteMet has the next check look for an event, if it is the newest that the process knows of.
func (g *Guard) noteMet(at eventstore.Bookmark) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.met.Position.Before(at.Position) && g.seen.Position.Before(at.Position) {
		g.met = at
	}
}

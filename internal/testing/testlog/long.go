package testlog

import (
	"context"
	"fmt"
	"sync/atomic"

	"linkledger/domain"
	"linkledger/eventstore"
)

// WriteEdits appends edits to a link that exists. Each one makes its own revision the link's title.
func (l Log) WriteEdits(code domain.Code, count int) {
	l.t.Helper()
	const perAppend = 1000
	for ; count > 0; count -= perAppend {
		last, _, err := l.ReadLast(l.t.Context(), eventstore.LinkStream(code))
		if err != nil {
			l.t.Fatal(err)
		}
		edits := make([]domain.Event, min(count, perAppend))
		for i := range edits {
			edits[i] = domain.LinkDescribed{Title: domain.Title(fmt.Sprint(int(last.Revision) + 1 + i))}
		}
		l.Write(code, edits...)
	}
}

// A Counted is a store with snapshots, as a process has, that counts the records read from streams.
type Counted struct {
	eventstore.Store
	snapshots *eventstore.Snapshots
	read      atomic.Int64
}

// Count wraps a store, with no snapshots yet.
func Count(store eventstore.Store) *Counted {
	return &Counted{Store: store, snapshots: eventstore.NewSnapshots()}
}

// Snapshots gives the store's snapshots.
func (c *Counted) Snapshots() *eventstore.Snapshots { return c.snapshots }

// Take gives how many records were read since the last call.
func (c *Counted) Take() int { return int(c.read.Swap(0)) }

// ReadStream implements eventstore.Reader.
func (c *Counted) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	records, err := c.Store.ReadStream(ctx, stream)
	c.read.Add(int64(len(records)))
	return records, err
}

// ReadRange implements eventstore.Reader.
func (c *Counted) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	records, err := c.Store.ReadRange(ctx, stream, from, limit)
	c.read.Add(int64(len(records)))
	return records, err
}

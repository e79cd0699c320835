package simulation

import (
	"context"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/memlog"
)

// The primary is the event store's server. It remembers every commit for the judge, even those that it later loses.
type primary struct {
	server
	log memlog.Log

	mu      sync.Mutex
	commits []commit
	// held is how many of the commits are still in the log.
	held int
}

// A commit is one event, as the primary wrote it.
type commit struct {
	eventstore.Record
	at time.Time
	// by is the name of the machine that sent it.
	by   string
	lost bool
}

// write runs an append, and notes what it has added.
func (p *primary) write(by string, appendTo func(eventstore.Store) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	err := appendTo(p.log.Open())
	for _, record := range p.log.Records()[p.held:] {
		p.commits = append(p.commits, commit{Record: record, at: time.Now(), by: by})
		p.held++
	}
	return err
}

// failOver puts another server in the primary's place, after an outage.
func (p *primary) failOver(back time.Time) {
	p.down.extendTo(back)
	p.failovers.Add(1)
}

// loseSince drops the commits from after a time, and gives their number. The events of one append share their time.
func (p *primary) loseSince(since time.Time) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	lost := 0
	for i := range p.commits {
		if p.commits[i].at.After(since) {
			p.commits[i].lost = true
			lost++
		}
	}
	p.held -= lost
	p.log.Rewind(p.held)
	return lost
}

func (p *primary) lastCommitAt() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.commits[len(p.commits)-1].at
}

// A remoteLog is the primary at the end of a connection. It implements eventstore.Store.
type remoteLog struct {
	*connection
	primary *primary
	store   eventstore.Store
}

func (l remoteLog) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	return call(ctx, l.connection, func(ctx context.Context) ([]eventstore.Record, error) {
		return l.store.ReadStream(ctx, stream)
	})
}

func (l remoteLog) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	return call(ctx, l.connection, func(ctx context.Context) ([]eventstore.Record, error) {
		return l.store.ReadRange(ctx, stream, from, limit)
	})
}

func (l remoteLog) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	records, err := l.ReadStream(ctx, stream)
	if len(records) == 0 {
		return eventstore.Record{}, false, err
	}
	return records[len(records)-1], true, nil
}

func (l remoteLog) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	return call(ctx, l.connection, func(ctx context.Context) ([]eventstore.Record, error) {
		return l.store.ReadAll(ctx, after, limit)
	})
}

func (l remoteLog) ListLinks(ctx context.Context, after eventstore.LinkCursor, limit int) (eventstore.LinkPage, error) {
	return call(ctx, l.connection, func(ctx context.Context) (eventstore.LinkPage, error) {
		return l.store.ListLinks(ctx, after, limit)
	})
}

func (l remoteLog) Head(ctx context.Context) (eventstore.Position, error) {
	return call(ctx, l.connection, l.store.Head)
}

func (l remoteLog) Newest(ctx context.Context) (eventstore.Bookmark, error) {
	return call(ctx, l.connection, l.store.Newest)
}

func (l remoteLog) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	return call(ctx, l.connection, func(ctx context.Context) (bool, error) { return l.store.Holds(ctx, at) })
}

func (l remoteLog) Changed() <-chan struct{} {
	if l.network.hintsLost.active() || l.cutFor() > 0 {
		return nil
	}
	return l.store.Changed()
}

func (l remoteLog) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	return call(ctx, l.connection, func(ctx context.Context) (position eventstore.Position, err error) {
		err = l.primary.write(l.machine, func(store eventstore.Store) (err error) {
			position, err = store.Append(ctx, stream, expected, records...)
			return err
		})
		return position, err
	})
}

func (l remoteLog) AppendPair(ctx context.Context, first, second eventstore.Record) (eventstore.Position, bool, error) {
	type outcome struct {
		position  eventstore.Position
		wroteBoth bool
	}
	got, err := call(ctx, l.connection, func(ctx context.Context) (got outcome, err error) {
		err = l.primary.write(l.machine, func(store eventstore.Store) (err error) {
			got.position, got.wroteBoth, err = store.AppendPair(ctx, first, second)
			return err
		})
		return got, err
	})
	return got.position, got.wroteBoth, err
}

func (l remoteLog) AppendMany(ctx context.Context, records []eventstore.Record) error {
	return l.do(ctx, func(ctx context.Context) error {
		return l.primary.write(l.machine, func(store eventstore.Store) error { return store.AppendMany(ctx, records) })
	})
}

func (l remoteLog) UnfinishedRestore(ctx context.Context) (eventstore.BackupDigest, error) {
	return call(ctx, l.connection, l.store.UnfinishedRestore)
}

func (l remoteLog) MarkRestore(ctx context.Context, backup eventstore.BackupDigest) error {
	return l.do(ctx, func(ctx context.Context) error { return l.store.MarkRestore(ctx, backup) })
}

func (l remoteLog) Promotions(ctx context.Context) (int64, error) {
	return call(ctx, l.connection, func(context.Context) (int64, error) { return l.primary.failovers.Load(), nil })
}

func (l remoteLog) Close() error { return l.store.Close() }

package memlog

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Store is one client of a Log. It implements eventstore.Store.
type Store struct {
	log    *Log
	closed atomic.Bool
}

// use runs work under the log's lock, unless the context has ended or the client is closed.
func use[T any](ctx context.Context, s *Store, work func(*Log) (T, error)) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, fmt.Errorf("%w: %w", eventstore.ErrUnavailable, err)
	}
	if s.closed.Load() {
		return none, fmt.Errorf("%w: the store is closed", eventstore.ErrUnavailable)
	}
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return work(s.log)
}

// ReadStream implements eventstore.Reader.
func (s *Store) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	return s.ReadRange(ctx, stream, 0, math.MaxInt)
}

// ReadRange implements eventstore.Reader.
func (s *Store) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	return use(ctx, s, func(l *Log) ([]eventstore.Record, error) {
		return page(l.streams[stream], uint64(max(from, 0)), limit), nil
	})
}

// ReadLast implements eventstore.Reader.
func (s *Store) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	records, err := s.ReadStream(ctx, stream)
	if len(records) == 0 {
		return eventstore.Record{}, false, err
	}
	return records[len(records)-1], true, nil
}

// ReadAll implements eventstore.Reader.
func (s *Store) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	return use(ctx, s, func(l *Log) ([]eventstore.Record, error) { return page(l.records, after.Commit, limit), nil })
}

// ListLinks implements eventstore.Reader.
func (s *Store) ListLinks(ctx context.Context, after eventstore.LinkCursor, limit int) (eventstore.LinkPage, error) {
	records, err := s.ReadAll(ctx, after.Position, limit)
	if err != nil {
		return eventstore.LinkPage{}, err
	}
	return eventstore.LinkPageOf(records, limit), nil
}

// Head implements eventstore.Reader.
func (s *Store) Head(ctx context.Context) (eventstore.Position, error) {
	newest, err := s.Newest(ctx)
	return newest.Position, err
}

// Newest implements eventstore.Reader.
func (s *Store) Newest(ctx context.Context) (eventstore.Bookmark, error) {
	return use(ctx, s, func(l *Log) (eventstore.Bookmark, error) { return l.newest(), nil })
}

// Holds implements eventstore.Reader.
func (s *Store) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	return use(ctx, s, func(l *Log) (bool, error) {
		there := page(l.records, at.Position.Commit-1, 1)
		return len(there) == 1 && there[0].ID == at.EventID, nil
	})
}

// Changed implements eventstore.Reader.
func (s *Store) Changed() <-chan struct{} {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	if s.log.changed == nil {
		s.log.changed = make(chan struct{})
	}
	return s.log.changed
}

// Append implements eventstore.Store.
func (s *Store) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	if err := eventstore.CheckAppend(stream, expected, records); err != nil {
		return eventstore.Position{}, err
	}
	return use(ctx, s, func(l *Log) (eventstore.Position, error) {
		position, _, err := l.append(records)
		return position, err
	})
}

// AppendPair implements eventstore.Store.
func (s *Store) AppendPair(ctx context.Context, first, second eventstore.Record) (eventstore.Position, bool, error) {
	key, link := []eventstore.Record{first}, []eventstore.Record{second}
	err := errors.Join(
		eventstore.CheckAppend(first.Stream, eventstore.NoStream, key),
		eventstore.CheckAppend(second.Stream, eventstore.NoStream, link),
	)
	if err != nil {
		return eventstore.Position{}, false, err
	}
	wroteBoth := false
	position, err := use(ctx, s, func(l *Log) (eventstore.Position, error) {
		position, wrote, err := l.append(key)
		if !wrote || len(l.streams[second.Stream]) > 0 {
			return position, err
		}
		position, wroteBoth, err = l.append(link)
		return position, err
	})
	return position, wroteBoth, err
}

// AppendMany implements eventstore.Store.
func (s *Store) AppendMany(ctx context.Context, records []eventstore.Record) error {
	for _, record := range records {
		if _, err := s.Append(ctx, record.Stream, record.Revision-1, record); err != nil {
			return err
		}
	}
	return nil
}

// UnfinishedRestore implements eventstore.Store.
func (s *Store) UnfinishedRestore(ctx context.Context) (eventstore.BackupDigest, error) {
	return use(ctx, s, func(l *Log) (eventstore.BackupDigest, error) { return l.restoring, nil })
}

// MarkRestore implements eventstore.Store.
func (s *Store) MarkRestore(ctx context.Context, backup eventstore.BackupDigest) error {
	_, err := use(ctx, s, func(l *Log) (eventstore.BackupDigest, error) {
		l.restoring = backup
		return backup, nil
	})
	return err
}

// Promotions implements eventstore.Store. A Log has no standby.
func (*Store) Promotions(context.Context) (int64, error) { return 0, nil }

// Close implements eventstore.Store. Other clients go on.
func (s *Store) Close() error {
	s.closed.Store(true)
	return nil
}

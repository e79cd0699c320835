package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"linkledger/eventstore"
)

// ReadStream implements eventstore.Reader.
func (s *Store) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	return s.read(ctx, "WHERE stream = $1 ORDER BY revision", string(stream))
}

// ReadLast implements eventstore.Reader.
func (s *Store) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	records, err := s.read(ctx, "WHERE stream = $1 ORDER BY revision DESC LIMIT 1", string(stream))
	if len(records) == 0 {
		return eventstore.Record{}, false, err
	}
	return records[0], true, nil
}

// ReadAll implements eventstore.Reader.
func (s *Store) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	return s.read(ctx, "WHERE position > $1 ORDER BY position LIMIT $2", int64(after.Commit), limit)
}

// Head implements eventstore.Reader.
func (s *Store) Head(ctx context.Context) (eventstore.Position, error) {
	var head eventstore.Position
	if err := s.pool.QueryRow(ctx, "SELECT coalesce(max(position), 0) FROM events").Scan(&head.Commit); err != nil {
		return head, unavailable(err)
	}
	return head, nil
}

// Newest implements eventstore.Reader.
func (s *Store) Newest(ctx context.Context) (eventstore.Bookmark, error) {
	records, err := s.read(ctx, "ORDER BY position DESC LIMIT 1")
	if len(records) == 0 {
		return eventstore.Bookmark{}, err
	}
	return records[0].Bookmark(), nil
}

// Holds implements eventstore.Reader.
func (s *Store) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	var held bool
	const query = "SELECT EXISTS (SELECT FROM events WHERE position = $1 AND id = $2)"
	if err := s.pool.QueryRow(ctx, query, int64(at.Position.Commit), [16]byte(at.EventID)).Scan(&held); err != nil {
		return false, unavailable(err)
	}
	return held, nil
}

func (s *Store) read(ctx context.Context, clauses string, args ...any) ([]eventstore.Record, error) {
	// A failed query's error also comes out of its rows.
	rows, _ := s.pool.Query(
		ctx,
		"SELECT position, id, stream, revision, type, envelope, data, private FROM events "+clauses,
		args...)
	records, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (eventstore.Record, error) {
		var r eventstore.Record
		err := row.Scan(
			&r.Position.Commit, (*[16]byte)(&r.ID), &r.Stream, &r.Revision, &r.Type, &r.Envelope, &r.Data, &r.Private,
		)
		return r, err
	})
	if err != nil {
		return nil, unavailable(err)
	}
	return records, nil
}

func unavailable(err error) error { return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, err) }

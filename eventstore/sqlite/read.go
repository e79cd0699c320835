package sqlite

import (
	"context"
	"database/sql"
	"fmt"

	"linkledger/eventstore"
)

// ReadStream implements eventstore.Reader.
func (s *Store) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	records, err := scan(s.statements.stream.QueryContext(ctx, string(stream)))
	return records, unavailable(err)
}

// ReadLast implements eventstore.Reader.
func (s *Store) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	records, err := scan(s.statements.last.QueryContext(ctx, string(stream)))
	if len(records) == 0 {
		return eventstore.Record{}, false, unavailable(err)
	}
	return records[0], true, nil
}

// ReadAll implements eventstore.Reader.
func (s *Store) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	records, err := scan(s.statements.all.QueryContext(ctx, after.Commit, limit))
	return records, unavailable(err)
}

// Head implements eventstore.Reader.
func (s *Store) Head(ctx context.Context) (eventstore.Position, error) {
	var head eventstore.Position
	err := s.statements.head.QueryRowContext(ctx).Scan(&head.Commit)
	return head, unavailable(err)
}

// Newest implements eventstore.Reader.
func (s *Store) Newest(ctx context.Context) (eventstore.Bookmark, error) {
	records, err := scan(s.statements.newest.QueryContext(ctx))
	if len(records) == 0 {
		return eventstore.Bookmark{}, unavailable(err)
	}
	return records[0].Bookmark(), nil
}

// Holds implements eventstore.Reader.
func (s *Store) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	var held bool
	const query = "SELECT count(*) > 0 FROM events WHERE position = ? AND id = ?"
	err := s.db.QueryRowContext(ctx, query, at.Position.Commit, at.EventID[:]).Scan(&held)
	return held, unavailable(err)
}

func scan(rows *sql.Rows, err error) ([]eventstore.Record, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var records []eventstore.Record
	for rows.Next() {
		var r eventstore.Record
		if err := rows.Scan(
			&r.Position.Commit, &r.ID, &r.Stream, &r.Revision, &r.Type, &r.Envelope, &r.Data, &r.Private,
		); err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return records, nil
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, err)
}

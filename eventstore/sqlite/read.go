package sqlite

import (
	"context"
	"database/sql"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/sqlread"
	"linkledger/internal/sqldb"
)

// Head implements eventstore.Reader.
func (s *Store) Head(ctx context.Context) (eventstore.Position, error) {
	var head eventstore.Position
	err := s.prepared[sqlread.HeadQuery].QueryRowContext(ctx).Scan(&head.Commit)
	return head, sqlread.Unavailable(err)
}

// Holds implements eventstore.Reader.
func (s *Store) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	var held bool
	const query = "SELECT count(*) > 0 FROM events WHERE position = ? AND id = ?"
	err := s.db.QueryRowContext(ctx, query, at.Position.Commit, at.EventID[:]).Scan(&held)
	return held, sqlread.Unavailable(err)
}

// ListLinks implements eventstore.Reader.
func (s *Store) ListLinks(ctx context.Context, after eventstore.LinkCursor, limit int) (eventstore.LinkPage, error) {
	rows, err := s.prepared[sqlread.LinksQuery].QueryContext(ctx, sqlread.LinksArguments(after, limit)...)
	if err != nil {
		return eventstore.LinkPage{}, sqlread.Unavailable(err)
	}
	streams, err := sqldb.Collect(rows, func(rows *sql.Rows, stream *string) error { return rows.Scan(stream) })
	return sqlread.LinkPageOf(streams, limit), sqlread.Unavailable(err)
}

// read is the store's sqlread.Reader.
func (s *Store) read(ctx context.Context, query string, args ...any) ([]eventstore.Record, error) {
	records, err := queryRecords(ctx, s.prepared[query], args...)
	return records, sqlread.Unavailable(err)
}

func queryRecords(ctx context.Context, query *sql.Stmt, args ...any) ([]eventstore.Record, error) {
	rows, err := query.QueryContext(ctx, args...)
	if err != nil {
		return nil, err
	}
	return sqldb.Collect(rows, func(rows *sql.Rows, r *eventstore.Record) error {
		return rows.Scan(&r.Position.Commit, &r.ID, &r.Stream, &r.Revision, &r.Type, &r.Envelope, &r.Data, &r.Private)
	})
}

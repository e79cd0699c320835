package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/sqlread"
	"linkledger/internal/sqldb"
)

// Head implements eventstore.Reader.
func (s *Store) Head(ctx context.Context) (eventstore.Position, error) {
	var head eventstore.Position
	err := s.pool.QueryRow(ctx, sqlread.HeadQuery).Scan(&head.Commit)
	return head, sqlread.Unavailable(err)
}

// Holds implements eventstore.Reader.
func (s *Store) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	var held bool
	const query = "SELECT EXISTS (SELECT FROM events WHERE position = $1 AND id = $2)"
	err := s.pool.QueryRow(ctx, query, int64(at.Position.Commit), [16]byte(at.EventID)).Scan(&held)
	return held, sqlread.Unavailable(err)
}

// Promotions implements eventstore.Store.
func (s *Store) Promotions(ctx context.Context) (int64, error) {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return 0, sqlread.Unavailable(err)
	}
	defer conn.Release()
	timeline, err := sqldb.Timeline(ctx, conn.Conn().PgConn())
	return timeline - 1, sqlread.Unavailable(err)
}

// ListLinks implements eventstore.Reader.
func (s *Store) ListLinks(ctx context.Context, after eventstore.LinkCursor, limit int) (eventstore.LinkPage, error) {
	if err := s.scans.Acquire(ctx, 1); err != nil {
		return eventstore.LinkPage{}, sqlread.Unavailable(err)
	}
	defer s.scans.Release(1)
	// A failed query's error also comes out of its rows.
	rows, _ := s.pool.Query(ctx, sqlread.LinksQuery, sqlread.LinksArguments(after, limit)...)
	streams, err := pgx.CollectRows(rows, pgx.RowTo[string])
	return sqlread.LinkPageOf(streams, limit), sqlread.Unavailable(err)
}

func readerOf(pool *pgxpool.Pool) sqlread.Reader {
	return func(ctx context.Context, query string, args ...any) ([]eventstore.Record, error) {
		rows, _ := pool.Query(ctx, query, args...) // A failed query's error also comes out of its rows.
		records, err := pgx.CollectRows(rows, scanRecord)
		return records, sqlread.Unavailable(err)
	}
}

func scanRecord(row pgx.CollectableRow) (r eventstore.Record, err error) {
	err = row.Scan(
		&r.Position.Commit, (*[16]byte)(&r.ID), &r.Stream, &r.Revision, &r.Type, &r.Envelope, &r.Data, &r.Private,
	)
	return r, err
}

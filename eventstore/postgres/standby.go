package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgxpool"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/sqlread"
	"linkledger/internal/sqldb"
)

// throughQuery looks for the event in the same statement, since the next could reach a server that is further behind.
const throughQuery = sqlread.SelectRecords + `
	WHERE stream = $1 AND position <= $2 AND EXISTS (SELECT FROM events WHERE position = $2 AND id = $3)
	ORDER BY revision LIMIT $4`

// A Standby reads a streaming copy of the log's database. It is no eventstore.Reader, since it may be behind.
type Standby struct {
	server  *sqldb.Server
	pool    *pgxpool.Pool
	read    sqlread.Reader
	rewrite eventstore.Rewrite
}

// OpenStandby does not need the server to be up. What ReadThrough gives has passed through rewrite.
func OpenStandby(url string, rewrite eventstore.Rewrite) (*Standby, error) {
	server, err := sqldb.OpenServer(url)
	if err != nil {
		return nil, err
	}
	settings := sqldb.Postgres{MaxOpen: defaultReaders, Resizable: true, KeepOne: true, Session: session}
	pool, err := settings.OpenPool(server, nil)
	if err != nil {
		return nil, errors.Join(err, server.Close())
	}
	return &Standby{server: server, pool: pool, read: readerOf(pool), rewrite: rewrite}, nil
}

// Ping connects to the server.
func (s *Standby) Ping(ctx context.Context) error { return s.pool.Ping(ctx) }

// Start gives the event that began the standby's log, or the zero Bookmark if it has none.
func (s *Standby) Start(ctx context.Context) (eventstore.Bookmark, error) {
	first, _, err := eventstore.ReadFirst(ctx, s.read, eventstore.EpochStream)
	return first.Bookmark(), err
}

// Newest gives the newest event that the standby has replayed, or the zero Bookmark.
func (s *Standby) Newest(ctx context.Context) (eventstore.Bookmark, error) { return s.read.Newest(ctx) }

// ReadThrough gives up to limit of a stream's first records, and none from after an event. It gives none at all
// unless the standby holds that event.
func (s *Standby) ReadThrough(
	ctx context.Context, stream eventstore.Stream, through eventstore.Bookmark, limit int,
) ([]eventstore.Record, error) {
	position := int64(through.Position.Commit)
	records, err := s.read(ctx, throughQuery, string(stream), position, [16]byte(through.EventID), limit)
	if err != nil {
		return nil, err
	}
	return records, s.rewrite(ctx, records)
}

// Close closes the connections.
func (s *Standby) Close() error {
	s.pool.Close()
	return s.server.Close()
}

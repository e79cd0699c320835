// Package sqlread has the reads of the log that are the same in SQLite and PostgreSQL.
package sqlread

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

// SelectRecords begins every query that gives records.
const SelectRecords = "SELECT position, id, stream, revision, type, envelope, data, private FROM events "

const (
	streamQuery = SelectRecords + "WHERE stream = $1 ORDER BY revision"
	rangeQuery  = SelectRecords + "WHERE stream = $1 AND revision >= $2 ORDER BY revision LIMIT $3"
	lastQuery   = SelectRecords + "WHERE stream = $1 ORDER BY revision DESC LIMIT 1"
	allQuery    = SelectRecords + "WHERE position > $1 ORDER BY position LIMIT $2"
	newestQuery = SelectRecords + "ORDER BY position DESC LIMIT 1"
)

// HeadQuery gives the position of the newest record, or 0.
const HeadQuery = "SELECT coalesce(max(position), 0) FROM events"

// Queries gives every query that a Reader runs, for a store that prepares them.
func Queries() []string { return []string{streamQuery, rangeQuery, lastQuery, allQuery, newestQuery} }

// A Reader is the part of an eventstore.Reader that gives records, given a function that runs one of the Queries.
type Reader func(ctx context.Context, query string, args ...any) ([]eventstore.Record, error)

// ReadStream implements eventstore.Reader.
func (read Reader) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	return read(ctx, streamQuery, string(stream))
}

// ReadRange implements eventstore.Reader.
func (read Reader) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	return read(ctx, rangeQuery, string(stream), int64(from), limit)
}

// ReadLast implements eventstore.Reader.
func (read Reader) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	records, err := read(ctx, lastQuery, string(stream))
	if len(records) == 0 {
		return eventstore.Record{}, false, err
	}
	return records[0], true, nil
}

// ReadAll implements eventstore.Reader.
func (read Reader) ReadAll(ctx context.Context, after eventstore.Position, limit int) ([]eventstore.Record, error) {
	return read(ctx, allQuery, after.Commit, limit)
}

// Newest implements eventstore.Reader.
func (read Reader) Newest(ctx context.Context) (eventstore.Bookmark, error) {
	records, err := read(ctx, newestQuery)
	if len(records) == 0 {
		return eventstore.Bookmark{}, err
	}
	return records[0].Bookmark(), nil
}

// Unavailable wraps a database's error in eventstore.ErrUnavailable. It leaves nil as it is.
func Unavailable(err error) error { return sqldb.Wrap(eventstore.ErrUnavailable, err) }

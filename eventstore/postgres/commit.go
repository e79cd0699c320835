package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
)

const uniqueViolation = "23505"

// insertFirstEvents writes first events under the same lock as append_events, but in one statement, and gives
// their positions. One whose stream exists is left out, and its position is never used.
const insertFirstEvents = `
	WITH counter AS (
		UPDATE event_counter SET position = position + cardinality($1::uuid[]) WHERE only_row
		RETURNING position - cardinality($1::uuid[]) AS start, position AS head
	), written AS (
		INSERT INTO events
		SELECT generate_series(start + 1, head), unnest($1::uuid[]), unnest($2::text[]), 0, unnest($3::text[]),
			unnest($4::bytea[]), unnest($5::bytea[]), unnest($6::bytea[])
		FROM counter ON CONFLICT (stream, revision) DO NOTHING RETURNING position
	)
	SELECT ARRAY(SELECT position FROM written) FROM pg_notify('linkledger_events', '')`

// commit writes a batch of appends. Most batches only begin streams, with one event each, and those have a faster way.
func (s *Store) commit(ctx context.Context, appends [][]eventstore.Record) (outcomes []groupcommit.Outcome, err error) {
	batch := columnsOf(appends)
	if !slices.ContainsFunc(batch.revisions, func(revision int64) bool { return revision > 0 }) {
		outcomes, err = s.beginStreams(ctx, batch)
	}
	// If some of those streams existed, only append_events can tell a conflict from a repeat. It is given the whole
	// batch, and finds the events that have just been written to be repeats.
	if err == nil && outcomes == nil {
		outcomes, err = s.appendEvents(ctx, batch)
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == uniqueViolation {
		err = fmt.Errorf("%w: %w", groupcommit.ErrRejected, err)
	}
	return outcomes, err
}

// beginStreams gives no outcomes unless it wrote every record.
func (s *Store) beginStreams(ctx context.Context, c columns) ([]groupcommit.Outcome, error) {
	var written []int64
	row := s.writer.QueryRow(ctx, insertFirstEvents, c.ids, c.streams, c.types, c.envelopes, c.data, c.privates)
	err := row.Scan(&written)
	if err != nil || len(written) < len(c.ids) {
		return nil, err
	}
	slices.Sort(written)
	return outcomesAt(written), nil
}

// appendEvents calls the function that the migrations define.
func (s *Store) appendEvents(ctx context.Context, c columns) ([]groupcommit.Outcome, error) {
	var positions []int64
	err := s.writer.QueryRow(ctx, "SELECT append_events($1, $2, $3, $4, $5, $6, $7, $8)",
		c.sizes, c.ids, c.streams, c.revisions, c.types, c.envelopes, c.data, c.privates).Scan(&positions)
	return outcomesAt(positions), err
}

func outcomesAt(positions []int64) []groupcommit.Outcome {
	outcomes := make([]groupcommit.Outcome, len(positions))
	for i, position := range positions {
		outcomes[i] = groupcommit.Outcome{
			Position: eventstore.Position{Commit: uint64(position)},
			Conflict: position == 0,
		}
	}
	return outcomes
}

// columns hold every record of a batch, and sizes says how many belong to each append.
type columns struct {
	sizes                     []int32
	ids                       [][16]byte
	streams, types            []string
	revisions                 []int64
	envelopes, data, privates [][]byte
}

func columnsOf(appends [][]eventstore.Record) (c columns) {
	for _, records := range appends {
		c.sizes = append(c.sizes, int32(len(records)))
		for _, r := range records {
			c.ids = append(c.ids, r.ID)
			c.streams = append(c.streams, string(r.Stream))
			c.types = append(c.types, string(r.Type))
			c.revisions = append(c.revisions, int64(r.Revision))
			c.envelopes = append(c.envelopes, r.Envelope)
			c.data = append(c.data, r.Data)
			c.privates = append(c.privates, r.Private)
		}
	}
	return c
}

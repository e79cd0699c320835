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

// beginStreams writes first events under the same lock as append_events, but in one statement, and gives
// their positions. One whose stream exists is left out, and its position is never used.
const beginStreams = `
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

// commit writes a batch of appends. The usual one only begins streams.
func (s *Store) commit(ctx context.Context, appends [][]eventstore.Record) (outcomes []groupcommit.Outcome, err error) {
	if !slices.ContainsFunc(
		appends, func(records []eventstore.Record) bool { return len(records) > 1 || records[0].Revision > 0 },
	) {
		outcomes, err = s.begin(ctx, columnsOf(appends))
	}
	// Only append_events can tell a conflict from a repeat. To it, whatever has just been written is a repeat too.
	if err == nil && outcomes == nil {
		outcomes, err = s.appendEvents(ctx, columnsOf(appends))
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == uniqueViolation {
		err = fmt.Errorf("%w: %w", groupcommit.ErrRejected, err)
	}
	return outcomes, err
}

// begin gives no outcomes unless it wrote every record.
func (s *Store) begin(ctx context.Context, c columns) ([]groupcommit.Outcome, error) {
	var written []int64
	err := s.pool.QueryRow(ctx, beginStreams, c.ids, c.streams, c.types, c.envelopes, c.data, c.privates).Scan(&written)
	if err != nil || len(written) < len(c.ids) {
		return nil, err
	}
	slices.Sort(written)
	return outcomesAt(written), nil
}

// appendEvents calls the function that the migrations define.
func (s *Store) appendEvents(ctx context.Context, c columns) ([]groupcommit.Outcome, error) {
	var positions []int64
	err := s.pool.QueryRow(ctx, "SELECT append_events($1, $2, $3, $4, $5, $6, $7, $8)",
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
			c.ids, c.streams, c.types = append(
				c.ids, r.ID,
			), append(
				c.streams, string(r.Stream),
			), append(
				c.types, string(r.Type),
			)
			c.revisions, c.envelopes = append(c.revisions, int64(r.Revision)), append(c.envelopes, r.Envelope)
			c.data, c.privates = append(c.data, r.Data), append(c.privates, r.Private)
		}
	}
	return c
}

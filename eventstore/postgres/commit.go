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

// insertFirstEvents writes first events under the same lock as append_events, but in one statement. It gives the
// position before the first, and those that it wrote. An event whose stream exists is left out, as is the second of a
// pair whose first was, and its position is never used.
const insertFirstEvents = `
	WITH counter AS (
		UPDATE event_counter SET position = position + cardinality($1::uuid[]) WHERE only_row
		RETURNING position - cardinality($1::uuid[]) AS start, position AS head
	), batch AS (
		SELECT generate_series(start + 1, head) AS position, unnest($1::uuid[]) AS id, unnest($2::text[]) AS stream,
			unnest($3::text[]) AS type, unnest($4::bytea[]) AS envelope, unnest($5::bytea[]) AS data,
			unnest($6::bytea[]) AS private, unnest($7::boolean[]) AS is_second
		FROM counter
	), firsts AS (
		INSERT INTO events SELECT position, id, stream, 0, type, envelope, data, private FROM batch
		WHERE NOT is_second ON CONFLICT (stream, revision) DO NOTHING RETURNING position
	), seconds AS (
		INSERT INTO events SELECT position, id, stream, 0, type, envelope, data, private FROM batch
		WHERE is_second AND position - 1 = ANY (ARRAY(TABLE firsts))
		ON CONFLICT (stream, revision) DO NOTHING RETURNING position
	)
	SELECT start, ARRAY(TABLE firsts UNION ALL TABLE seconds) FROM counter, pg_notify('linkledger_events', '')`

// commit writes a batch of appends. Most batches only begin streams, with one event each, and those have a faster way.
func (s *Store) commit(ctx context.Context, appends []groupcommit.Append) ([]groupcommit.Outcome, error) {
	// An append's position stays 0 unless it succeeds.
	positions := make([]int64, len(appends))
	var err error
	if !slices.ContainsFunc(appends, goesPastFirstEvent) {
		err = s.beginStreams(ctx, appends, positions)
	}
	// Of an append that was left out, only append_events can tell a conflict from a repeat.
	if err == nil {
		err = s.appendRest(ctx, appends, positions)
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == uniqueViolation {
		err = fmt.Errorf("%w: %w", groupcommit.ErrRejected, err)
	}
	outcomes := make([]groupcommit.Outcome, len(positions))
	for i, position := range positions {
		outcomes[i] = groupcommit.Outcome{
			Position: eventstore.Position{Commit: uint64(position)},
			Conflict: position == 0,
		}
	}
	return outcomes, err
}

func goesPastFirstEvent(a groupcommit.Append) bool { return a.Records[len(a.Records)-1].Revision > 0 }

// beginStreams fills in the positions of the appends that it writes.
func (s *Store) beginStreams(ctx context.Context, appends []groupcommit.Append, positions []int64) error {
	var c columns
	for _, a := range appends {
		c.add(a)
	}
	var start int64
	var written []int64
	err := s.writer.QueryRow(ctx, insertFirstEvents,
		c.ids, c.streams, c.types, c.envelopes, c.data, c.privates, c.areSeconds).Scan(&start, &written)
	for _, position := range written {
		positions[position-start-1] = position
	}
	return err
}

// appendRest gives the appends that have no position yet to the function that the migrations define. That knows
// nothing of pairs, so their seconds are left out.
func (s *Store) appendRest(ctx context.Context, appends []groupcommit.Append, positions []int64) error {
	var c columns
	var places []int
	for i, a := range appends {
		if positions[i] == 0 && !a.IsSecond {
			c.add(a)
			places = append(places, i)
		}
	}
	if places == nil {
		return nil
	}
	var found []int64
	err := s.writer.QueryRow(ctx, "SELECT append_events($1, $2, $3, $4, $5, $6, $7, $8)",
		c.sizes, c.ids, c.streams, c.revisions, c.types, c.envelopes, c.data, c.privates).Scan(&found)
	for i, position := range found {
		positions[places[i]] = position
	}
	return err
}

// columns hold every record of a batch, and sizes says how many belong to each append.
type columns struct {
	sizes                     []int32
	ids                       [][16]byte
	streams, types            []string
	revisions                 []int64
	envelopes, data, privates [][]byte
	areSeconds                []bool
}

func (c *columns) add(a groupcommit.Append) {
	c.sizes = append(c.sizes, int32(len(a.Records)))
	for _, r := range a.Records {
		c.ids = append(c.ids, r.ID)
		c.streams = append(c.streams, string(r.Stream))
		c.types = append(c.types, string(r.Type))
		c.revisions = append(c.revisions, int64(r.Revision))
		c.envelopes = append(c.envelopes, r.Envelope)
		c.data = append(c.data, r.Data)
		c.privates = append(c.privates, r.Private)
		c.areSeconds = append(c.areSeconds, a.IsSecond)
	}
}

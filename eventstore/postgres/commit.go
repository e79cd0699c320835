package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
)

const uniqueViolation = "23505"

// commit writes a batch of appends with one call of append_events, which the migrations define.
func (s *Store) commit(ctx context.Context, appends [][]eventstore.Record) ([]groupcommit.Outcome, error) {
	var (
		sizes                     []int32
		ids                       [][16]byte
		streams, types            []string
		revisions, positions      []int64
		envelopes, data, privates [][]byte
	)
	for _, records := range appends {
		sizes = append(sizes, int32(len(records)))
		for _, r := range records {
			ids, streams, revisions, types = append(ids, r.ID), append(streams, string(r.Stream)), append(revisions, int64(r.Revision)), append(types, string(r.Type))
			envelopes, data, privates = append(envelopes, r.Envelope), append(data, r.Data), append(privates, r.Private)
		}
	}
	err := s.pool.QueryRow(ctx, "SELECT append_events($1, $2, $3, $4, $5, $6, $7, $8)",
		sizes, ids, streams, revisions, types, envelopes, data, privates).Scan(&positions)
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == uniqueViolation {
		return nil, fmt.Errorf("%w: %w", groupcommit.ErrRejected, err)
	} else if err != nil {
		return nil, err
	}
	outcomes := make([]groupcommit.Outcome, len(positions))
	for i, position := range positions {
		outcomes[i] = groupcommit.Outcome{Position: eventstore.Position{Commit: uint64(position)}, Conflict: position == 0}
	}
	return outcomes, nil
}

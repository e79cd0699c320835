package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/sqlread"
)

// Overwrite implements eventstore.Overwriter. The old rows stay in PostgreSQL's files until it uses their room again.
func (s *Store) Overwrite(ctx context.Context, blankings []eventstore.Blanking) error {
	for _, blanking := range blankings {
		err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error { return overwriteRow(ctx, tx, blanking) })
		if err != nil {
			return sqlread.Unavailable(err)
		}
	}
	return nil
}

func overwriteRow(ctx context.Context, tx pgx.Tx, blanking eventstore.Blanking) error {
	position := int64(blanking.At.Position.Commit)
	var stored []byte
	const read = "SELECT private FROM events WHERE position = $1 AND id = $2 FOR NO KEY UPDATE"
	if err := tx.QueryRow(ctx, read, position, [16]byte(blanking.At.EventID)).Scan(&stored); err != nil {
		return err
	}
	blanked, err := eventstore.WithBlanks(stored, blanking.Digests)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "UPDATE events SET private = $1 WHERE position = $2", blanked, position)
	return err
}

package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/sqlread"
)

// The table unfinished_restore exists only from the start of a restore to its end.

// UnfinishedRestore implements eventstore.Store.
func (s *Store) UnfinishedRestore(ctx context.Context) (eventstore.BackupDigest, error) {
	var marked bool
	err := s.pool.QueryRow(ctx, "SELECT to_regclass('unfinished_restore') IS NOT NULL").Scan(&marked)
	if err != nil || !marked {
		return "", sqlread.Unavailable(err)
	}
	var backup eventstore.BackupDigest
	err = s.pool.QueryRow(ctx, "SELECT backup FROM unfinished_restore").Scan(&backup)
	return backup, sqlread.Unavailable(err)
}

// MarkRestore implements eventstore.Store.
func (s *Store) MarkRestore(ctx context.Context, backup eventstore.BackupDigest) error {
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "DROP TABLE IF EXISTS unfinished_restore"); err != nil || backup == "" {
			return err
		}
		if _, err := tx.Exec(ctx, "CREATE TABLE unfinished_restore (backup text NOT NULL)"); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "INSERT INTO unfinished_restore VALUES ($1)", string(backup))
		return err
	})
	return sqlread.Unavailable(err)
}

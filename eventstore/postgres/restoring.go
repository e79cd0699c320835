package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"linkledger/eventstore"
)

// The table unfinished_restore exists only from the start of a restore to its end.

// UnfinishedRestore implements eventstore.Store.
func (s *Store) UnfinishedRestore(ctx context.Context) (eventstore.BackupDigest, error) {
	var marked bool
	if err := s.pool.QueryRow(ctx, "SELECT to_regclass('unfinished_restore') IS NOT NULL").Scan(&marked); err != nil {
		return "", unavailable(err)
	}
	if !marked {
		return "", nil
	}
	var backup eventstore.BackupDigest
	if err := s.pool.QueryRow(ctx, "SELECT backup FROM unfinished_restore").Scan(&backup); err != nil {
		return "", unavailable(err)
	}
	return backup, nil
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
	if err != nil {
		return unavailable(err)
	}
	return nil
}

package sqlite

import (
	"context"

	"linkledger/eventstore"
)

// The table unfinished_restore exists only from the start of a restore to its end.

// UnfinishedRestore implements eventstore.Store.
func (s *Store) UnfinishedRestore(ctx context.Context) (eventstore.BackupDigest, error) {
	var marked bool
	err := s.db.QueryRowContext(ctx, "SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'unfinished_restore'").
		Scan(&marked)
	if err != nil || !marked {
		return "", unavailable(err)
	}
	var backup eventstore.BackupDigest
	err = s.db.QueryRowContext(ctx, "SELECT backup FROM unfinished_restore").Scan(&backup)
	return backup, unavailable(err)
}

// MarkRestore implements eventstore.Store.
func (s *Store) MarkRestore(ctx context.Context, backup eventstore.BackupDigest) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return unavailable(err)
	}
	defer tx.Rollback()
	if _, err := tx.ExecContext(ctx, "DROP TABLE IF EXISTS unfinished_restore"); err != nil {
		return unavailable(err)
	}
	if backup != "" {
		if _, err := tx.ExecContext(
			ctx, "CREATE TABLE unfinished_restore AS SELECT ? AS backup", string(backup),
		); err != nil {
			return unavailable(err)
		}
	}
	return unavailable(tx.Commit())
}

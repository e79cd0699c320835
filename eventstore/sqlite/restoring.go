package sqlite

import (
	"context"
	"database/sql"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/sqlread"
	"linkledger/internal/sqldb"
)

// The table unfinished_restore exists only from the start of a restore to its end.

// UnfinishedRestore implements eventstore.Store.
func (s *Store) UnfinishedRestore(ctx context.Context) (eventstore.BackupDigest, error) {
	var marked bool
	const hasTable = "SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'unfinished_restore'"
	err := s.db.QueryRowContext(ctx, hasTable).Scan(&marked)
	if err != nil || !marked {
		return "", sqlread.Unavailable(err)
	}
	var backup eventstore.BackupDigest
	err = s.db.QueryRowContext(ctx, "SELECT backup FROM unfinished_restore").Scan(&backup)
	return backup, sqlread.Unavailable(err)
}

// MarkRestore implements eventstore.Store.
func (s *Store) MarkRestore(ctx context.Context, backup eventstore.BackupDigest) error {
	err := sqldb.InTransaction(ctx, s.db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DROP TABLE IF EXISTS unfinished_restore")
		if err == nil && backup != "" {
			_, err = tx.ExecContext(ctx, "CREATE TABLE unfinished_restore AS SELECT ? AS backup", string(backup))
		}
		return err
	})
	return sqlread.Unavailable(err)
}

package sidetable

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// TableName is the table that a database has once it has held side values.
const TableName = "side_values"

// ReadMarks gives every reaction's cursor, of every epoch. It changes nothing.
func ReadMarks(ctx context.Context, db *sql.DB) ([]eventstore.Mark, error) {
	rows, err := (&Table{db: db}).rows(ctx, "WHERE name LIKE $1", cursorPrefix+"%")
	marks := make([]eventstore.Mark, len(rows))
	for i, row := range rows {
		var at Cursor
		_ = json.Unmarshal([]byte(row.Value), &at) // A damaged cursor still names its epoch.
		epoch := domain.Epoch(row.Key[strings.LastIndex(row.Key, "/")+1:])
		marks[i] = eventstore.Mark{Epoch: epoch, Bookmark: at.Bookmark}
	}
	return marks, err
}

// UnfinishedRestoreKey is the row with which an earlier release marked a restore that had not finished.
const UnfinishedRestoreKey = "restore/unfinished"

// ReadUnfinishedRestore gives that row's backup, if there is one. It changes nothing.
func ReadUnfinishedRestore(ctx context.Context, db *sql.DB) (eventstore.BackupDigest, error) {
	digest, err := (&Table{db: db}).Get(ctx, UnfinishedRestoreKey)
	return eventstore.BackupDigest(digest), err
}

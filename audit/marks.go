package audit

import (
	"context"
	"database/sql"

	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

// ProgressTable is the table that a database has once it has held a tree.
const ProgressTable = "audit_progress"

// ReadMarks gives the mark of each epoch's live tree, whichever log it comes from. It changes nothing.
func ReadMarks(ctx context.Context, db *sql.DB) ([]eventstore.Mark, error) {
	const query = "SELECT generation, checkpoint FROM audit_progress WHERE generation NOT LIKE '%/%'"
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, unavailable(err)
	}
	marks, err := sqldb.Collect(rows, func(rows *sql.Rows, mark *eventstore.Mark) error {
		var text string
		err := rows.Scan(&mark.Epoch, &text)
		// A damaged bookmark is left zero, so that it does not stop the rebuild that repairs it.
		mark.Bookmark, _ = eventstore.ParseBookmark(text)
		return err
	})
	return marks, unavailable(err)
}

package audit

import (
	"context"
	"database/sql"

	"linkledger/eventstore"
)

// ProgressTable is the table that a database has once it has held a tree.
const ProgressTable = "audit_progress"

// ReadMarks gives the mark of each epoch's live tree, whichever log it comes from. It changes nothing.
func ReadMarks(ctx context.Context, db *sql.DB) ([]eventstore.Mark, error) {
	rows, err := db.QueryContext(
		ctx, "SELECT generation, checkpoint FROM audit_progress WHERE generation NOT LIKE '%/%'",
	)
	if err != nil {
		return nil, unavailable(err)
	}
	defer rows.Close()
	var marks []eventstore.Mark
	for rows.Next() {
		var mark eventstore.Mark
		var text string
		if err := rows.Scan(&mark.Epoch, &text); err != nil {
			return nil, unavailable(err)
		}
		mark.Bookmark, _ = eventstore.ParseBookmark(text) // A damaged one proves nothing.
		marks = append(marks, mark)
	}
	return marks, unavailable(rows.Err())
}

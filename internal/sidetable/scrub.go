package sidetable

import "context"

// Scrub makes the table's file forget what was deleted. SQLite wipes a deleted row, but not the copies that it left
// when it moved the row. On PostgreSQL it does nothing.
func (t *Table) Scrub(ctx context.Context) error {
	if !t.isFile {
		return nil
	}
	_, err := t.db.ExecContext(ctx, "VACUUM")
	return unavailable(err)
}

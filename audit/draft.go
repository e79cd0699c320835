package audit

import (
	"context"
	"crypto/rand"
	"database/sql"

	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

var (
	leafTables = []string{"audit_chunks", "audit_terms", "audit_times", "audit_streams"}
	treeTables = append([]string{"audit_progress"}, leafTables...)
)

// deleteLeaves deletes all of a generation but its bookmark.
func deleteLeaves(ctx context.Context, tx *sql.Tx, generation string) error {
	for _, table := range leafTables {
		if _, err := tx.ExecContext(ctx, "DELETE FROM "+table+" WHERE generation = $1", generation); err != nil {
			return err
		}
	}
	return nil
}

// A Draft is a second tree, built while the live one goes on serving.
type Draft struct {
	Tree
	live string
}

// NewDraft starts an empty draft, and drops any earlier one.
func (t *Tree) NewDraft(ctx context.Context) (*Draft, error) {
	draft := &Draft{Tree: Tree{db: t.db, generation: t.generation + "/" + rand.Text()}, live: t.generation}
	return draft, sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error {
		for _, table := range treeTables {
			_, err := tx.ExecContext(ctx, "DELETE FROM "+table+" WHERE generation LIKE $1", t.generation+"/%")
			if err != nil {
				return err
			}
		}
		return draft.addProgressRow(ctx, tx)
	})
}

// BatchSize is how many records a rebuild applies at once.
func (*Draft) BatchSize() int { return 2000 }

// Finish has nothing to do.
func (*Draft) Finish(context.Context) error { return nil }

// Switch applies the rest of the log and replaces the live tree, in one transaction.
func (d *Draft) Switch(
	ctx context.Context, from eventstore.Bookmark, rest func(context.Context) ([]eventstore.Record, error),
) error {
	return sqldb.InTransaction(ctx, d.db, func(tx *sql.Tx) error {
		// Deleting the live row holds back every worker until this commits.
		if _, err := tx.ExecContext(ctx, "DELETE FROM audit_progress WHERE generation = $1", d.live); err != nil {
			return err
		}
		records, err := rest(ctx)
		if err != nil {
			return err
		}
		if err := d.apply(ctx, tx, from, records); err != nil {
			return err
		}
		if err := deleteLeaves(ctx, tx, d.live); err != nil {
			return err
		}
		for _, table := range treeTables {
			rename := "UPDATE " + table + " SET generation = $1 WHERE generation = $2"
			if _, err := tx.ExecContext(ctx, rename, d.live, d.generation); err != nil {
				return err
			}
		}
		return nil
	})
}

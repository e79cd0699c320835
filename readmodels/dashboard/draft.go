package dashboard

import (
	"context"
	"database/sql"
	"strings"

	"golang.org/x/sync/errgroup"

	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

// A Draft is a second set of tables, filled while the live set goes on serving.
type Draft struct {
	Tables
	live *Tables
}

// NewDraft starts an empty draft, and drops any that an earlier rebuild left or is still filling.
func (t *Tables) NewDraft(ctx context.Context) (*Draft, error) {
	draft := &Draft{Tables: *t.withSuffix(randomSuffix()), live: t}
	return draft, t.changeSchema(ctx, func(tx *sql.Tx) error {
		var suffixes string
		const query = "SELECT coalesce(string_agg(suffix, ' '), '') FROM dashboard_progress"
		if err := tx.QueryRowContext(ctx, query).Scan(&suffixes); err != nil {
			return err
		}
		for suffix := range strings.FieldsSeq(suffixes) {
			if err := t.withSuffix(suffix).drop(ctx, tx); err != nil {
				return err
			}
		}
		return draft.create(ctx, tx)
	})
}

func (t *Tables) withSuffix(suffix string) *Tables {
	return &Tables{db: t.db, dialect: t.dialect, sealer: t.sealer, source: t.source, suffix: suffix}
}

// BatchSize is large because codes are scattered over their index, so that each commit writes most of its pages.
func (*Draft) BatchSize() int { return 20_000 }

// Apply does what it does for the live tables, after setting the connection up for large batches.
func (d *Draft) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	return sqldb.InTransaction(ctx, d.db, func(tx *sql.Tx) error {
		if err := execAll(ctx, tx, d.dialect.BulkStatements()...); err != nil {
			return err
		}
		return d.apply(ctx, tx, from, records)
	})
}

// Finish builds the large indexes, which is much faster once than row by row.
// Those for words take longest, so they are all built side by side.
func (d *Draft) Finish(ctx context.Context) error {
	run := func(ctx context.Context, statements []string) error {
		return sqldb.InTransaction(ctx, d.db, func(tx *sql.Tx) error { return execAll(ctx, tx, statements...) })
	}
	search := d.dialect.SearchIndexes(d.links())
	building, together := errgroup.WithContext(ctx)
	for _, part := range append(search.Parts, d.largeIndexes()) {
		building.Go(func() error { return run(together, part) })
	}
	if err := building.Wait(); err != nil {
		return err
	}
	return run(ctx, search.Finish)
}

// Switch replaces the live tables. Readers see either the old ones or the new, and the new are never behind.
func (d *Draft) Switch(
	ctx context.Context, from eventstore.Bookmark, rest func(context.Context) ([]eventstore.Record, error),
) error {
	return d.changeSchema(ctx, func(tx *sql.Tx) error {
		// Writing the live row holds back every worker until this commits.
		if _, err := tx.ExecContext(ctx, "UPDATE dashboard_progress SET halted = '' WHERE suffix = ''"); err != nil {
			return err
		}
		records, err := rest(ctx)
		if err != nil {
			return err
		}
		if err := d.apply(ctx, tx, from, records); err != nil {
			return err
		}
		// The live row is updated, not replaced, so that a worker waiting for it compares the new bookmark.
		const takeOver = `UPDATE dashboard_progress
			SET source = $1, checkpoint = (SELECT checkpoint FROM dashboard_progress WHERE suffix = $2)
			WHERE suffix = ''`
		if _, err := tx.ExecContext(ctx, takeOver, d.source, d.suffix); err != nil {
			return err
		}
		drafted := d.names()
		for i, live := range d.live.names() {
			err := execAll(ctx, tx, "DROP TABLE IF EXISTS "+live, "ALTER TABLE "+drafted[i]+" RENAME TO "+live)
			if err != nil {
				return err
			}
		}
		return d.drop(ctx, tx)
	})
}

package sidetable

import (
	"context"
	"database/sql"

	"linkledger/internal/sqldb"
)

// Between gives up to limit rows whose keys are between two others, in order.
// PostgreSQL may ignore case and punctuation in that order, so the keys must not depend on either.
func (t *Table) Between(ctx context.Context, after, before string, limit int) ([]Row, error) {
	return t.rows(ctx, "WHERE name > $1 AND name < $2 ORDER BY name LIMIT $3", after, before, limit)
}

// LastBetween gives the last of the rows whose keys are between two others, or the zero Row.
func (t *Table) LastBetween(ctx context.Context, after, before string) (Row, error) {
	rows, err := t.rows(ctx, "WHERE name > $1 AND name < $2 ORDER BY name DESC LIMIT 1", after, before)
	if len(rows) == 0 {
		return Row{}, err
	}
	return rows[0], err
}

// PutRows sets many keys in one commit, in order. An empty value erases its key.
func (t *Table) PutRows(ctx context.Context, rows []Row) error {
	return unavailable(sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error { return putRows(ctx, tx, rows) }))
}

// SwapWithRows sets a key that has the value old, and many others in the same commit.
// If that key has another value it changes nothing, and says so.
func (t *Table) SwapWithRows(ctx context.Context, key, old, value string, rows []Row) (swapped bool, err error) {
	err = sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, swapStatement, value, key, old)
		if err != nil {
			return err
		}
		changed, err := result.RowsAffected()
		if err != nil || changed == 0 {
			return err
		}
		swapped = true
		return putRows(ctx, tx, rows)
	})
	return swapped, unavailable(err)
}

func putRows(ctx context.Context, tx *sql.Tx, rows []Row) (err error) {
	for _, row := range rows {
		if row.Value == "" {
			_, err = tx.ExecContext(ctx, deleteStatement, row.Key)
		} else {
			_, err = tx.ExecContext(ctx, putStatement, row.Key, row.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

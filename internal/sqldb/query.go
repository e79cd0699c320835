package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// InTransaction runs work in a transaction, which it commits only if work succeeds.
func InTransaction(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Collect scans every row into a value, and closes the rows. It gives no values unless it read them all.
func Collect[T any](rows *sql.Rows, scan func(*sql.Rows, *T) error) ([]T, error) {
	defer rows.Close()
	var values []T
	for rows.Next() {
		values = append(values, *new(T))
		if err := scan(rows, &values[len(values)-1]); err != nil {
			return nil, err
		}
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return values, nil
}

// Wrap marks an error as being of a kind, such as a store's ErrUnavailable, unless it is nil or is so marked already.
func Wrap(kind, err error) error {
	if err == nil || errors.Is(err, kind) {
		return err
	}
	return fmt.Errorf("%w: %w", kind, err)
}

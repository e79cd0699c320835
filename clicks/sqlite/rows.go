package sqlite

import (
	"context"
	"database/sql"

	"linkledger/clicks"
)

// eachRow scans each row into the targets, and then calls visit.
func eachRow(ctx context.Context, tx *sql.Tx, query string, args, targets []any, visit func() error) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return unavailable(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return unavailable(err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return unavailable(rows.Err())
}

// eachClick visits every click of the blocks that a condition picks. The click is reused.
func eachClick(ctx context.Context, tx *sql.Tx, condition string, args []any, visit func(*clicks.Click) error) error {
	var payload sql.RawBytes
	var block []clicks.Click
	query := "SELECT payload FROM click_blocks WHERE " + condition
	return eachRow(ctx, tx, query, args, []any{&payload}, func() (err error) {
		block, err = clicks.Decode(block[:0], payload)
		if err != nil {
			return unavailable(err)
		}
		for i := range block {
			if err := visit(&block[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

package sqlite

import (
	"context"
	"database/sql"
	"time"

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

// eachTotal visits the totals that a condition picks.
func eachTotal(ctx context.Context, tx *sql.Tx, condition string, args []any, visit func(clicks.Total) error) error {
	var t clicks.Total
	var day int64
	columns := []any{
		&t.Code, &day, &t.Owner, &t.Revision, &t.ReferrerHost, &t.Country, &t.Device, &t.Browser, &t.OS, &t.Bot,
		&t.Count,
	}
	return eachRow(ctx, tx, "SELECT * FROM click_rollups WHERE "+condition, args, columns, func() error {
		t.Day = time.UnixMilli(day).UTC()
		return visit(t)
	})
}

// putTotals stores totals. merged is the SQL expression for the new count of a total that is already there.
func putTotals(ctx context.Context, tx *sql.Tx, totals []clicks.Total, merged string) error {
	insert, err := tx.PrepareContext(
		ctx,
		"INSERT INTO click_rollups VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET total = "+merged,
	)
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, t := range totals {
		_, err := insert.ExecContext(ctx, string(t.Code), t.Day.UnixMilli(), string(t.Owner), int64(t.Revision),
			string(t.ReferrerHost), string(t.Country), string(t.Device), string(t.Browser), string(t.OS), t.Bot,
			t.Count)
		if err != nil {
			return err
		}
	}
	return nil
}

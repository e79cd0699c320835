package sqlite

import (
	"context"
	"database/sql"
	"time"

	"linkledger/clicks"
)

// Export implements clicks.Exporter. It is one read transaction, which holds up no writer.
func (s *Store) Export(ctx context.Context, boundary func(time.Time) error, total func(clicks.Total) error, click func(clicks.Click) error) error {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return unavailable(err)
	}
	defer tx.Rollback()
	var millis int64
	if err := tx.QueryRowContext(ctx, "SELECT time FROM click_boundary").Scan(&millis); err != nil {
		return unavailable(err)
	}
	if err := boundary(time.UnixMilli(millis).UTC()); err != nil {
		return err
	}
	const kind = "owner, revision, referrer_host, country, device, browser, os, bot"
	var t clicks.Total
	err = eachRow(ctx, tx, "SELECT code, day, total, "+kind+" FROM click_rollups",
		[]any{&t.Code, &millis, &t.Count, &t.Owner, &t.Revision, &t.ReferrerHost, &t.Country, &t.Device, &t.Browser, &t.OS, &t.Bot},
		func() error {
			t.Day = time.UnixMilli(millis).UTC()
			return total(t)
		})
	if err != nil {
		return err
	}
	var c clicks.Click
	return eachRow(ctx, tx, "SELECT code, time, event_id, "+kind+" FROM clicks ORDER BY code, time",
		[]any{&c.Code, &millis, &c.ID, &c.Owner, &c.Revision, &c.ReferrerHost, &c.Country, &c.Device, &c.Browser, &c.OS, &c.Bot},
		func() error {
			c.Time = time.UnixMilli(millis).UTC()
			return click(c)
		})
}

// eachRow scans each row into the targets, and then calls visit.
func eachRow(ctx context.Context, tx *sql.Tx, query string, targets []any, visit func() error) error {
	rows, err := tx.QueryContext(ctx, query)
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

// Boundary implements clicks.Importer.
func (s *Store) Boundary(ctx context.Context) (time.Time, error) {
	var millis int64
	err := s.db.QueryRowContext(ctx, "SELECT time FROM click_boundary").Scan(&millis)
	return time.UnixMilli(millis), unavailable(err)
}

// AddTotals implements clicks.Importer.
func (s *Store) AddTotals(ctx context.Context, totals []clicks.Total) error {
	return s.write(ctx, func(tx *sql.Tx, _ int64) error {
		insert, err := tx.PrepareContext(ctx, "INSERT INTO click_rollups VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET total = max(total, excluded.total)")
		if err != nil {
			return err
		}
		defer insert.Close()
		ctx := context.WithoutCancel(ctx) // As in Add.
		for _, t := range totals {
			if _, err := insert.ExecContext(ctx, string(t.Code), t.Day.UnixMilli(), string(t.Owner), int64(t.Revision),
				string(t.ReferrerHost), string(t.Country), string(t.Device), string(t.Browser), string(t.OS), t.Bot, t.Count); err != nil {
				return err
			}
		}
		return nil
	})
}

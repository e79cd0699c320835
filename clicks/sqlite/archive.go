package sqlite

import (
	"context"
	"database/sql"
	"time"

	"linkledger/clicks"
)

// Export implements clicks.Exporter. It is one read transaction, which holds up no writer.
func (s *Store) Export(ctx context.Context, boundary func(time.Time) error, total func(clicks.Total) error, click func(clicks.Click) error) error {
	return s.read(ctx, func(tx *sql.Tx) error {
		held, err := readState(ctx, tx)
		if err == nil {
			err = boundary(time.UnixMilli(held.boundary).UTC())
		}
		if err == nil {
			err = eachTotal(ctx, tx, "TRUE", nil, total)
		}
		if err != nil {
			return err
		}
		return eachClick(ctx, tx, "TRUE ORDER BY code, last", nil, func(c *clicks.Click) error { return click(*c) })
	})
}

// Boundary implements clicks.Importer.
func (s *Store) Boundary(ctx context.Context) (time.Time, error) {
	held, err := readState(ctx, s.db)
	return time.UnixMilli(held.boundary), err
}

// AddTotals implements clicks.Importer.
func (s *Store) AddTotals(ctx context.Context, totals []clicks.Total) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx, _ *state) error {
		return putTotals(ctx, tx, totals, "max(total, excluded.total)")
	})
}

package clickhouse

import (
	"context"
	"time"

	"linkledger/clicks"
)

// Boundary implements clicks.Importer.
func (d *Database) Boundary(ctx context.Context) (boundary time.Time, err error) {
	err = d.use(ctx, func() error {
		boundary, err = d.boundary(ctx)
		return err
	})
	return boundary, err
}

// AddTotals implements clicks.Importer.
func (d *Database) AddTotals(ctx context.Context, totals []clicks.Total) error {
	return d.use(ctx, func() error {
		return d.insert(ctx, "click_rollups",
			column(totals, func(t *clicks.Total) string { return string(t.Code) }),
			column(totals, func(t *clicks.Total) time.Time { return t.Day.UTC() }),
			column(totals, func(t *clicks.Total) string { return string(t.Owner) }),
			column(totals, func(t *clicks.Total) uint32 { return uint32(t.Revision) }),
			column(totals, func(t *clicks.Total) string { return string(t.ReferrerHost) }),
			column(totals, func(t *clicks.Total) string { return string(t.Country) }),
			column(totals, func(t *clicks.Total) string { return string(t.Device) }),
			column(totals, func(t *clicks.Total) string { return string(t.Browser) }),
			column(totals, func(t *clicks.Total) string { return string(t.OS) }),
			column(totals, func(t *clicks.Total) bool { return t.Bot }),
			column(totals, func(t *clicks.Total) uint64 { return uint64(t.Count) }),
		)
	})
}

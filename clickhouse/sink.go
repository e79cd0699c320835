package clickhouse

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
)

func (d *Database) boundary(ctx context.Context) (time.Time, error) {
	var seconds int64
	err := d.conn.QueryRow(ctx, "SELECT toInt64(max(boundary)) * 86400 FROM click_boundaries").Scan(&seconds)
	return time.Unix(seconds, 0), err
}

// Add implements clicks.Store.
func (d *Database) Add(ctx context.Context, batch []clicks.Click) (late int, err error) {
	err = d.use(ctx, func() error {
		boundary, err := d.boundary(ctx)
		if err != nil {
			return err
		}
		rows := slices.DeleteFunc(slices.Clone(batch), func(c clicks.Click) bool { return c.Time.Before(boundary) })
		late = len(batch) - len(rows)
		if len(rows) == 0 {
			return nil
		}
		times := column(rows, func(c *clicks.Click) time.Time { return c.Time })
		err = d.insert(ctx, "click_events",
			column(rows, func(c *clicks.Click) uuid.UUID { return c.ID }),
			column(rows, func(c *clicks.Click) string { return string(c.Code) }),
			times,
			column(rows, func(c *clicks.Click) string { return string(c.Owner) }),
			column(rows, func(c *clicks.Click) uint32 { return uint32(c.Revision) }),
			column(rows, func(c *clicks.Click) string { return string(c.ReferrerHost) }),
			column(rows, func(c *clicks.Click) string { return string(c.Country) }),
			column(rows, func(c *clicks.Click) string { return string(c.Device) }),
			column(rows, func(c *clicks.Click) string { return string(c.Browser) }),
			column(rows, func(c *clicks.Click) string { return string(c.OS) }),
			column(rows, func(c *clicks.Click) bool { return c.Bot }),
			column(rows, func(c *clicks.Click) string { return string(c.City) }),
			column(rows, func(c *clicks.Click) uint8 { return c.Target }),
			column(rows, func(c *clicks.Click) string { return string(c.Refused) }),
			column(rows, func(c *clicks.Click) uint64 { return uint64(c.Visitor) }),
		)
		if err != nil {
			return err
		}
		return d.countArrival(ctx, times)
	})
	return late, err
}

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
		return d.insert(ctx, "click_events",
			column(rows, func(c *clicks.Click) uuid.UUID { return c.ID }),
			column(rows, func(c *clicks.Click) string { return string(c.Code) }),
			column(rows, func(c *clicks.Click) time.Time { return c.Time }),
			column(rows, func(c *clicks.Click) string { return string(c.Owner) }),
			column(rows, func(c *clicks.Click) uint32 { return uint32(c.Revision) }),
			column(rows, func(c *clicks.Click) string { return string(c.ReferrerHost) }),
			column(rows, func(c *clicks.Click) string { return string(c.Country) }),
			column(rows, func(c *clicks.Click) string { return string(c.Device) }),
			column(rows, func(c *clicks.Click) string { return string(c.Browser) }),
			column(rows, func(c *clicks.Click) string { return string(c.OS) }),
			column(rows, func(c *clicks.Click) bool { return c.Bot }),
		)
	})
	return late, err
}

// storedDays lists the days that have single clicks, among those that a condition on day picks. Each is a partition.
// It does not ask system.parts, which a user who is limited to one database may not read.
func storedDays(condition string) string {
	return "SELECT toString(toDate(time) AS day) FROM click_events WHERE " + condition + " GROUP BY day ORDER BY day"
}

// RollUp implements clicks.Store. It writes totals, then moves the boundary, then drops the days behind
// it. Counts are right after every step, and each can be repeated, so it can crash or run twice at once.
// No TTL does the dropping, because a TTL would not wait for the totals.
func (d *Database) RollUp(ctx context.Context, boundary time.Time) error {
	return d.use(ctx, func() error {
		if err := d.moveBoundary(ctx, boundary); err != nil {
			return err
		}
		return d.dropPartitions(ctx, "click_events", storedDays("day < ?"), date(boundary))
	})
}

// moveBoundary writes the totals of the days that the boundary passes, and then the boundary. It never moves it back.
func (d *Database) moveBoundary(ctx context.Context, to time.Time) error {
	from, err := d.boundary(ctx)
	if err != nil || !from.Before(to) {
		return err
	}
	days, err := d.texts(ctx, storedDays("day >= ? AND day < ?"), date(from), date(to))
	if err != nil {
		return err
	}
	for _, day := range days {
		err := d.conn.Exec(ctx, `INSERT INTO click_rollups
			SELECT code, toDate(time), owner, revision, referrer_host, country, device, browser, os, bot, count()
			FROM click_events FINAL WHERE toDate(time) = ? GROUP BY ALL SETTINGS `+spillToDisk, day)
		if err != nil {
			return err
		}
	}
	return d.conn.Exec(ctx, "INSERT INTO click_boundaries SELECT ?", date(to))
}

func date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

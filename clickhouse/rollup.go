package clickhouse

import (
	"context"
	"time"
)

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
		if err := d.dropPartitions(ctx, "click_events", storedDays("day < ?"), date(boundary)); err != nil {
			return err
		}
		if err := d.dropMonthsBefore(ctx, "click_summaries", "span_start", boundary); err != nil {
			return err
		}
		return d.dropMonthsBefore(ctx, "click_arrivals", "quarter", boundary)
	})
}

// dropMonthsBefore drops from a table that is partitioned by the month of a column of Unix seconds.
func (d *Database) dropMonthsBefore(ctx context.Context, table, seconds string, boundary time.Time) error {
	months := "SELECT DISTINCT toString(toYYYYMM(toDateTime(" + seconds + ", 'UTC'))) AS month FROM " + table +
		" WHERE month < ?"
	return d.dropPartitions(ctx, table, months, boundary.UTC().Format("200601"))
}

// rollUpDay writes the totals of the day $1. The second part finds each visitor's first click, and counts them there.
const rollUpDay = `INSERT INTO click_rollups
	SELECT code, toDate($1), owner, revision, referrer_host, country, device, browser, os, bot, sum(is_click),
		city, target, refused, sumResample(0, 24, 1)(is_click, toHour(time)), countIf(is_click AND visitor != 0),
		countIf(NOT is_click)
	FROM (
		SELECT toUInt8(1) AS is_click, ` + clickColumns + ` FROM click_events FINAL WHERE toDate(time) = $1
		UNION ALL
		SELECT 0, untuple(first) FROM (
			SELECT argMin((` + clickColumns + `), time) AS first FROM click_events
			WHERE toDate(time) = $1 AND visitor != 0 GROUP BY visitor)
	)
	GROUP BY code, owner, revision, referrer_host, country, device, browser, os, bot, city, target, refused
	SETTINGS ` + spillToDisk

const clickColumns = `time, visitor, code, owner, revision, referrer_host, country, device, browser, os, bot, city,
	target, refused`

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
		if err := d.conn.Exec(ctx, rollUpDay, day); err != nil {
			return err
		}
	}
	return d.conn.Exec(ctx, "INSERT INTO click_boundaries SELECT ?", date(to))
}

func date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

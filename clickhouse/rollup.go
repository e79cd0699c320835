package clickhouse

import (
	"context"
	"fmt"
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
		const months = `SELECT DISTINCT toString(toYYYYMM(toDateTime(span_start, 'UTC'))) AS month FROM click_summaries
			WHERE span_seconds < 86400 AND month < ?`
		return d.dropPartitions(ctx, "click_summaries", months, boundary.UTC().Format("200601"))
	})
}

// rollUpDay writes the totals of the day $1. A visitor counts in the total of their first click.
const rollUpDay = `INSERT INTO click_rollups
	SELECT code, toDate($1), owner, revision, referrer_host, country, device, browser, os, bot, total,
		city, target, refused, arrayMap(hour -> by_hour[hour], range(24)), identified, visitors
	FROM (
		SELECT ` + totalKey + `, count() AS total, sumMap(map(toHour(time), toUInt64(1))) AS by_hour,
			countIf(visitor != 0) AS identified, countIf(visitor != 0 AND place = 1) AS visitors
		FROM (
			SELECT ` + totalKey + `, time, visitor, row_number() OVER (
				PARTITION BY visitor ORDER BY time ROWS BETWEEN CURRENT ROW AND CURRENT ROW) AS place
			FROM click_events FINAL WHERE toDate(time) = $1)
		GROUP BY ` + totalKey + `)`

const totalKey = "code, owner, revision, referrer_host, country, device, browser, os, bot, city, target, refused"

// moveBoundary writes each day's totals and then moves the boundary past it, so a long backlog need not be done in one
// go. It never moves the boundary back.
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
		query := fmt.Sprintf("%s%s, max_bytes_before_external_sort = %d", rollUpDay, d.groupingSettings(),
			groupingBytes/2)
		if err := d.conn.Exec(ctx, query, day); err != nil {
			return err
		}
		if err := d.conn.Exec(ctx, "INSERT INTO click_boundaries SELECT toDate(?) + 1", day); err != nil {
			return err
		}
	}
	return d.conn.Exec(ctx, "INSERT INTO click_boundaries SELECT ?", date(to))
}

func date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

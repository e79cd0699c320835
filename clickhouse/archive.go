package clickhouse

import (
	"context"
	"slices"
	"time"

	"linkledger/clicks"
)

// Boundary implements clicks.Store.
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
		days := column(totals, func(t *clicks.Total) time.Time { return t.Day.UTC() })
		err := d.insert(ctx, "click_rollups",
			column(totals, func(t *clicks.Total) string { return string(t.Code) }),
			days,
			column(totals, func(t *clicks.Total) string { return string(t.Owner) }),
			column(totals, func(t *clicks.Total) uint32 { return uint32(t.Revision) }),
			column(totals, func(t *clicks.Total) string { return string(t.ReferrerHost) }),
			column(totals, func(t *clicks.Total) string { return string(t.Country) }),
			column(totals, func(t *clicks.Total) string { return string(t.Device) }),
			column(totals, func(t *clicks.Total) string { return string(t.Browser) }),
			column(totals, func(t *clicks.Total) string { return string(t.OS) }),
			column(totals, func(t *clicks.Total) bool { return t.Bot }),
			column(totals, func(t *clicks.Total) uint64 { return uint64(t.Count) }),
			column(totals, func(t *clicks.Total) string { return string(t.City) }),
			column(totals, func(t *clicks.Total) uint8 { return t.Target }),
			column(totals, func(t *clicks.Total) string { return string(t.Refused) }),
			column(totals, func(t *clicks.Total) []uint64 {
				return column(t.Hours[:], func(count *int64) uint64 { return uint64(*count) })
			}),
			column(totals, func(t *clicks.Total) uint64 { return uint64(t.Identified) }),
			column(totals, func(t *clicks.Total) uint64 { return uint64(t.Visitors) }),
		)
		if err != nil {
			return err
		}
		return d.countArrival(ctx, days)
	})
}

// lookUpBatch is how many totals one query asks about. Their codes must fit in the text of a query.
const lookUpBatch = 1000

// StoredTallies gives, for each total, the figures that are stored under its key, or else zero.
func (d *Database) StoredTallies(ctx context.Context, totals []clicks.Total) ([]clicks.Tally, error) {
	tallies := make([]clicks.Tally, 0, len(totals))
	for batch := range slices.Chunk(totals, lookUpBatch) {
		stored, err := d.talliesByKey(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, total := range batch {
			total.Day = total.Day.UTC()
			tallies = append(tallies, stored[total.TotalKey])
		}
	}
	return tallies, nil
}

// talliesByKey reads the stored totals that have the links and the days of those given.
func (d *Database) talliesByKey(ctx context.Context, like []clicks.Total) (map[clicks.TotalKey]clicks.Tally, error) {
	const query = `
		SELECT toString(code), toInt64(day) * 86400, toString(owner), toInt64(revision), toString(referrer_host),
			toString(country), toString(device), toString(browser), toString(os), bot, toString(city), target,
			toString(refused), toInt64(total), CAST(arrayResize(hours, 24), 'Array(Int64)'), toInt64(identified),
			toInt64(visitors)
		FROM click_rollups FINAL WHERE code IN $1 AND toString(day) IN $2`
	codes := column(like, func(t *clicks.Total) string { return string(t.Code) })
	days := column(like, func(t *clicks.Total) string { return date(t.Day) })
	tallies := map[clicks.TotalKey]clicks.Tally{}
	var t clicks.Total
	var seconds int64
	var hours []int64
	targets := []any{
		(*string)(&t.Code), &seconds, (*string)(&t.Owner), (*int64)(&t.Revision), (*string)(&t.ReferrerHost),
		(*string)(&t.Country), (*string)(&t.Device), (*string)(&t.Browser), (*string)(&t.OS), &t.Bot,
		(*string)(&t.City), &t.Target, (*string)(&t.Refused), &t.Count, &hours, &t.Identified, &t.Visitors,
	}
	keep := func() error {
		t.Day = time.Unix(seconds, 0).UTC()
		copy(t.Hours[:], hours)
		tallies[t.TotalKey] = t.Tally
		return nil
	}
	err := d.use(ctx, func() error { return d.eachRow(ctx, query, []any{codes, days}, targets, keep) })
	return tallies, err
}

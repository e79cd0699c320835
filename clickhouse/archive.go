package clickhouse

import (
	"context"
	"slices"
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

// lookUpBatch is how many totals one query asks about. Their codes must fit in the text of a query.
const lookUpBatch = 1000

// StoredCounts gives, for each total, the count that is stored for the same link, day and audience, or else 0.
func (d *Database) StoredCounts(ctx context.Context, totals []clicks.Total) ([]int64, error) {
	counts := make([]int64, 0, len(totals))
	for batch := range slices.Chunk(totals, lookUpBatch) {
		stored, err := d.countsByKey(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, total := range batch {
			counts = append(counts, stored[keyOf(total)])
		}
	}
	return counts, nil
}

// keyOf gives a value that is equal for two totals of the same link, day and audience.
func keyOf(total clicks.Total) clicks.Total {
	total.Day = total.Day.UTC()
	total.Count = 0
	return total
}

// countsByKey reads the stored totals that have the links and the days of those given.
func (d *Database) countsByKey(ctx context.Context, like []clicks.Total) (map[clicks.Total]int64, error) {
	const query = `
		SELECT toString(code), toInt64(day) * 86400, toString(owner), toInt64(revision), toString(referrer_host),
			toString(country), toString(device), toString(browser), toString(os), bot, toInt64(total)
		FROM click_rollups FINAL WHERE code IN $1 AND toString(day) IN $2`
	codes := column(like, func(t *clicks.Total) string { return string(t.Code) })
	days := column(like, func(t *clicks.Total) string { return date(t.Day) })
	counts := map[clicks.Total]int64{}
	var t clicks.Total
	var seconds int64
	targets := []any{
		(*string)(&t.Code), &seconds, (*string)(&t.Owner), (*int64)(&t.Revision), (*string)(&t.ReferrerHost),
		(*string)(&t.Country), (*string)(&t.Device), (*string)(&t.Browser), (*string)(&t.OS), &t.Bot, &t.Count,
	}
	keep := func() error {
		t.Day = time.Unix(seconds, 0)
		counts[keyOf(t)] = t.Count
		return nil
	}
	err := d.use(ctx, func() error { return d.eachRow(ctx, query, []any{codes, days}, targets, keep) })
	return counts, err
}

package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"time"

	"linkledger/clicks"
)

// singlesPage is how many clicks one query of Singles reads.
const singlesPage = 50_000

// Singles implements clicks.Store.
func (d *Database) Singles(ctx context.Context, scope clicks.Scope, use func([]clicks.Click) error) error {
	picked, err := selectionOf(scope)
	if err != nil {
		return err
	}
	var page []clicks.Click
	for last := (clicks.Click{Time: time.Unix(0, 0)}); ; last = page[len(page)-1] {
		err := d.use(ctx, func() (err error) {
			page, err = d.singlesAfter(ctx, *picked, scope.Period, last, page[:0])
			return err
		})
		if err != nil {
			return err
		}
		if err := use(page); err != nil || len(page) < singlesPage {
			return err
		}
	}
}

// singlesAfter appends the clicks that follow one in the table's order.
func (d *Database) singlesAfter(
	ctx context.Context, picked selection, period clicks.Period, last clicks.Click, page []clicks.Click,
) ([]clicks.Click, error) {
	picked.args = slices.Clone(picked.args)
	// It is spelled out, since the index is of no use for comparing tuples.
	picked.require(fmt.Sprintf(
		`refused = '' AND (code > %[1]s
			OR code = %[1]s AND (time > %[2]s OR time = %[2]s AND event_id > toUUID('%s')))`,
		picked.bind(string(last.Code)), timeValue(last.Time), last.ID))
	query := fmt.Sprintf(`SELECT event_id, toString(code), time, toString(owner), toInt64(revision), visitor,
			toString(referrer_host), toString(country), toString(city), toString(device), toString(browser),
			toString(os), bot, target
		%s ORDER BY code, time, event_id LIMIT %d SETTINGS do_not_merge_across_partitions_select_final = 1`,
		picked.events([]span{{period.Start, period.End}}), singlesPage)
	var c clicks.Click
	targets := []any{
		&c.ID, (*string)(&c.Code), &c.Time, (*string)(&c.Owner), (*int64)(&c.Revision), (*uint64)(&c.Visitor),
		(*string)(&c.ReferrerHost), (*string)(&c.Country), (*string)(&c.City), (*string)(&c.Device),
		(*string)(&c.Browser), (*string)(&c.OS), &c.Bot, &c.Target,
	}
	err := d.eachRow(picked.in(ctx), query, picked.args, targets, func() error {
		page = append(page, c)
		return nil
	})
	return page, err
}

package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"

	"linkledger/clicks"
	"linkledger/domain"
)

// spillToDisk makes the server group on disk past 32 MiB. Visitors choose referrers, and by default a query
// holds every distinct one in memory. Only a table of two levels can be spilled. The blocks that are read and
// written are limited too, since long referrers would make them larger than the rest together.
const spillToDisk = `max_bytes_before_external_group_by = 33554432, group_by_two_level_threshold_bytes = 8388608,
	max_block_size = 8192, min_insert_block_size_bytes = 16777216`

// countQuery takes, in order: multiIf's cases for the name of a row's dimension, its cases for the row's key, the
// dimensions' columns, the condition that picks links, the grouping sets, and how many rows each dimension keeps.
// Single clicks are counted by the quarter of an hour, and daily totals by the day.
// groupArraySorted keeps only the largest counts of a dimension, where ORDER BY would hold them all.
const countQuery = `
	WITH (SELECT max(boundary) FROM click_boundaries) AS first_raw_day
	SELECT dimension, kept.2, -(kept.1), kept.3 FROM (
		SELECT dimension, arrayJoin(groupArraySorted(%[6]d)((-clicks, key, bot_clicks))) AS kept FROM (
			SELECT multiIf(%[1]s, rolled, 'day', 'quarter') AS dimension, multiIf(%[2]s, toString(start)) AS key,
				toInt64(sum(people)) AS clicks, toInt64(sum(bots)) AS bot_clicks
			FROM (
				SELECT false AS rolled, toUInt32(intDiv(toUnixTimestamp64Milli(time), 900000) * 900) AS start, %[3]s,
					toUInt64(NOT bot) AS people, toUInt64(bot) AS bots
				FROM click_events FINAL
				WHERE %[4]s AND toDate(time) >= first_raw_day
					AND time >= fromUnixTimestamp64Milli(toInt64($1)) AND time < fromUnixTimestamp64Milli(toInt64($2))
				UNION ALL
				SELECT true, toUInt32(toUInt32(day) * 86400), %[3]s, if(bot, 0, total), if(bot, total, 0)
				FROM click_rollups FINAL
				WHERE %[4]s AND day < first_raw_day AND day >= toDate($3) AND day < toDate($4)
			)
			GROUP BY GROUPING SETS ((rolled, start), %[5]s)
		)
		GROUP BY dimension, if(dimension IN ('day', 'quarter'), key, '')
	)
	SETTINGS do_not_merge_across_partitions_select_final = 1, ` + spillToDisk

// Count implements clicks.Store. It reads the clicks once, for all dimensions.
func (d *Database) Count(ctx context.Context, scope clicks.Scope) ([]clicks.Count, error) {
	picked := "$5 = ''"
	if scope.Code != "" {
		picked = "code = $5"
	} else if scope.Owner != "" {
		picked = "owner = $5"
	}
	if len(scope.Gained)+len(scope.Lost) > 0 {
		moved, err := movedTable(scope)
		if err != nil {
			return nil, err
		}
		ctx = clickhouse.Context(ctx, clickhouse.WithExternalTable(moved))
		picked = `(owner = $5 AND code NOT IN (SELECT moved_code FROM moved)
			OR code IN (SELECT moved_code FROM moved WHERE gained))`
	}
	// eachDimension fills in a pattern with the name of each dimension, and gives the results as an SQL list.
	eachDimension := func(pattern string) string {
		items := column(scope.Dimensions(), func(name *clicks.Dimension) string { return fmt.Sprintf(pattern, *name) })
		return strings.Join(items, ", ")
	}
	query := fmt.Sprintf(countQuery,
		eachDimension("grouping(%s) = 0, '%[1]s'"),
		eachDimension("grouping(%s) = 0, toString(%[1]s)"),
		eachDimension("%s"),
		picked,
		eachDimension("(%s)"),
		clicks.Top,
	)
	return d.counts(ctx, query,
		scope.Start.UnixMilli(), scope.End.UnixMilli(),
		scope.StartDay.Format(time.DateOnly), scope.EndDay.Format(time.DateOnly),
		cmp.Or(string(scope.Code), string(scope.Owner)),
	)
}

// movedTable is sent beside a query, whose text could not hold so many codes.
func movedTable(scope clicks.Scope) (*ext.Table, error) {
	table, err := ext.NewTable("moved", ext.Column("moved_code", "String"), ext.Column("gained", "Bool"))
	if err != nil {
		return nil, err
	}
	for i, code := range slices.Concat(scope.Gained, scope.Lost) {
		if err := table.Append(string(code), i < len(scope.Gained)); err != nil {
			return nil, err
		}
	}
	return table, nil
}

// Totals implements clicks.Store.
func (d *Database) Totals(ctx context.Context, codes []domain.Code) (map[domain.Code]int64, error) {
	counts, err := d.counts(ctx, `
		WITH (SELECT max(boundary) FROM click_boundaries) AS first_raw_day
		SELECT 'code', toString(code), toInt64(sum(total)), toInt64(0) FROM (
			SELECT code, countIf(NOT bot) AS total FROM click_events FINAL
			WHERE code IN $1 AND toDate(time) >= first_raw_day GROUP BY code
			UNION ALL
			SELECT code, total FROM click_rollups FINAL WHERE code IN $1 AND day < first_raw_day AND NOT bot
		) GROUP BY code SETTINGS do_not_merge_across_partitions_select_final = 1`,
		column(codes, func(code *domain.Code) string { return string(*code) }))
	totals := map[domain.Code]int64{}
	for _, count := range counts {
		totals[domain.Code(count.Key)] = count.Clicks
	}
	return totals, err
}

func (d *Database) counts(ctx context.Context, query string, args ...any) (counts []clicks.Count, err error) {
	var count clicks.Count
	targets := []any{(*string)(&count.Dimension), &count.Key, &count.Clicks, &count.Bots}
	keep := func() error {
		counts = append(counts, count)
		return nil
	}
	err = d.use(ctx, func() error { return d.eachRow(ctx, query, args, targets, keep) })
	return counts, err
}

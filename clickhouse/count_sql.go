package clickhouse

import (
	"fmt"
	"slices"
	"strings"

	"linkledger/clicks"
)

// groupingBytes is the memory past which a query groups on the server's disk. Visitors choose referrers, and by default
// a query holds every distinct one in memory. A query that is over it spills after every block, and takes fifty times
// as long, so it must be well above what an ordinary one needs.
const groupingBytes = 256 << 20

// groupingSettings ends a query that groups clicks. Only a table of two levels can be spilled, and only one with many
// keys is made so. The blocks are limited too, since long referrers would make them larger than the rest together.
func (d *Database) groupingSettings() string {
	return fmt.Sprintf(` SETTINGS do_not_merge_across_partitions_select_final = 1,
		max_bytes_before_external_group_by = %d, group_by_two_level_threshold = 30000,
		group_by_two_level_threshold_bytes = 0, max_block_size = 8192, min_insert_block_size_bytes = 16777216`,
		d.groupingBytes)
}

// byVersion is the dimension of a clicks.VersionCount. Its key is the code, a space and the revision.
const byVersion clicks.Dimension = "version"

// A fact is some clicks of one kind. These two give the same columns: single clicks by the quarter of an hour, and
// daily totals by the day.

func eventFacts(lists []clicks.Dimension, from string) string {
	return `SELECT false AS rolled, toUInt32(intDiv(toUnixTimestamp64Milli(time), 900000) * 900) AS start,
		toUInt64(1) AS number, toUInt64(visitor != 0) AS with_visitor, ` + factColumns(lists) + " " + from
}

func totalFacts(lists []clicks.Dimension, from string) string {
	return `SELECT true AS rolled, toUInt32(toUInt32(day) * 86400) AS start,
		total AS number, identified AS with_visitor, ` + factColumns(lists) + " " + from
}

func factColumns(lists []clicks.Dimension) string {
	others := slices.DeleteFunc(slices.Clone(lists), func(d clicks.Dimension) bool { return d == clicks.ByLink })
	return "code, revision, bot, refused, " + eachDimension(others, "%s")
}

// groupFacts counts facts in every dimension, in one pass. Its rows have the fields of clicks.Count.
// The first case that holds names a row's dimension, so the version comes before the code.
func groupFacts(facts string, lists []clicks.Dimension) string {
	return `SELECT
			multiIf(grouping(revision) = 0, 'version', grouping(refused) = 0, 'refused',
				` + eachDimension(lists, "grouping(%s) = 0, '%[1]s'") + `, rolled, 'day', 'quarter') AS dimension,
			multiIf(grouping(revision) = 0, concat(toString(code), ' ', toString(revision)),
				grouping(refused) = 0, toString(refused),
				` + eachDimension(lists, "grouping(%s) = 0, toString(%[1]s)") + `, toString(start)) AS key,
			toInt64(if(grouping(refused) = 0, sum(turned_away), sum(people))) AS clicks,
			toInt64(sum(programs)) AS bots, toInt64(sum(with_visitor)) AS identified
		FROM (
			SELECT *, number * (NOT bot AND refused = '') AS people, number * (bot AND refused = '') AS programs,
				number * (NOT bot AND refused != '') AS turned_away
			FROM (` + facts + `))
		GROUP BY GROUPING SETS ((rolled, start), (code, revision), (refused), ` + eachDimension(lists, "(%s)") + `)`
}

// withTotalsHours adds the hours of daily totals to a query of counts, if they are asked for.
func withTotalsHours(counts string, scope clicks.Scope, rollups string) string {
	if scope.Hourly {
		counts += ` UNION ALL SELECT 'hour', toString(toUInt32(day) * 86400 + (hour - 1) * 3600), toInt64(people), 0, 0
			FROM (SELECT day, sumForEach(hours) AS sums ` + rollups + ` AND NOT bot AND refused = '' GROUP BY day)
			ARRAY JOIN sums AS people, arrayEnumerate(sums) AS hour`
	}
	return "SELECT * FROM (" + counts + ")"
}

// keepTop cuts the lists of a query of counts. groupArraySorted keeps only the largest, where ORDER BY would hold them
// all. In the other dimensions, each key is a group of its own.
func keepTop(counts string, lists []clicks.Dimension) string {
	return fmt.Sprintf(`SELECT dimension, kept.2, -(kept.1), kept.3, kept.4 FROM (
			SELECT dimension, arrayJoin(groupArraySorted(%d)((-clicks, key, bots, identified))) AS kept FROM (%s)
			GROUP BY dimension, if(dimension IN (%s), '', key)
		)`, clicks.Top, counts, eachDimension(lists, "'%s'"))
}

// eachDimension fills in a pattern with the name of each dimension, and gives the results as an SQL list.
func eachDimension(dimensions []clicks.Dimension, pattern string) string {
	items := column(dimensions, func(name *clicks.Dimension) string { return fmt.Sprintf(pattern, *name) })
	return strings.Join(items, ", ")
}

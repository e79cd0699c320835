package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"linkledger/clicks"
	"linkledger/domain"
)

// spillToDisk makes the server group on disk past 32 MiB. Visitors choose referrers, and by default a query
// holds every distinct one in memory. Only a table of two levels can be spilled. The blocks that are read and
// written are limited too, since long referrers would make them larger than the rest together.
const spillToDisk = `max_bytes_before_external_group_by = 33554432, group_by_two_level_threshold_bytes = 8388608,
	max_block_size = 8192, min_insert_block_size_bytes = 16777216`

const countSettings = " SETTINGS do_not_merge_across_partitions_select_final = 1, " + spillToDisk

// byVersion is the dimension of a clicks.VersionCount. Its key is the code, a space and the revision.
const byVersion clicks.Dimension = "version"

// versionsAtOnce is how many counts by version are passed on together.
const versionsAtOnce = 5000

// Count implements clicks.Store. One query reads the summaries that are current, and the clicks and totals that those
// leave out.
func (d *Database) Count(
	ctx context.Context, scope clicks.Scope, useVersions func([]clicks.VersionCount) error,
) (counts []clicks.Count, err error) {
	picked, err := selectionOf(scope)
	if err != nil {
		return nil, err
	}
	var count clicks.Count
	var versions []clicks.VersionCount
	keep := func() error {
		if count.Dimension != byVersion {
			counts = append(counts, count)
			return nil
		}
		versions = append(versions, versionCountOf(count))
		if len(versions) < versionsAtOnce {
			return nil
		}
		full := versions
		versions = nil
		return useVersions(full)
	}
	err = d.use(ctx, func() error {
		summaries, err := d.currentSummaries(ctx, scope)
		if err != nil {
			return err
		}
		targets := []any{(*string)(&count.Dimension), &count.Key, &count.Clicks, &count.Bots, &count.Identified}
		return d.eachRow(picked.in(ctx), countQuery(scope, picked, summaries), picked.args, targets, keep)
	})
	if err != nil || len(versions) == 0 {
		return counts, err
	}
	return counts, useVersions(versions)
}

func versionCountOf(count clicks.Count) clicks.VersionCount {
	code, revisionText, _ := strings.Cut(count.Key, " ")
	revision, _ := strconv.ParseInt(revisionText, 10, 64)
	version := clicks.Version{Code: domain.Code(code), Revision: domain.Revision(revision)}
	return clicks.VersionCount{Version: version, Clicks: count.Clicks}
}

// countQuery adds up several parts, each of which gives rows with the fields of clicks.Count.
func countQuery(scope clicks.Scope, picked *selection, summaries []span) string {
	whole := span{scope.Start, scope.End}
	facts := eventFacts(scope.Lists(), picked.events(gapsBetween(summaries, whole))) +
		" UNION ALL " + totalFacts(scope.Lists(), picked.rollups(scope.Period))
	// The visitors of two parts of a day cannot be added up, so only a whole day's summary has them.
	wholeDays := slices.DeleteFunc(slices.Clone(summaries), func(s span) bool { return s.length() < oneDay })
	parts := []string{
		groupFacts(facts, scope.Lists(), ""),
		`SELECT 'visitors', '', toInt64(sum(people)), 0, 0 FROM (
			SELECT toUInt64(1) AS people ` + picked.eventsWithRepeats(gapsBetween(wholeDays, whole)) + `
				AND visitor != 0 GROUP BY visitor
			UNION ALL SELECT visitors ` + picked.rollups(scope.Period) + `)`,
	}
	if scope.Hourly {
		parts = append(parts, `SELECT 'hour', toString(toUInt32(day) * 86400 + (hour - 1) * 3600), toInt64(people), 0, 0
			FROM (SELECT day, sumForEach(hours) AS sums `+picked.rollups(scope.Period)+`
				AND NOT bot AND refused = '' GROUP BY day)
			ARRAY JOIN sums AS people, arrayEnumerate(sums) AS hour`)
	}
	all := strings.Join(parts, " UNION ALL ")
	if len(summaries) > 0 {
		all = `SELECT dimension, key, sum(clicks) AS clicks, sum(bots) AS bots, sum(identified) AS identified
			FROM (` + all + " UNION ALL " + summaryCounts(picked, summaries) + ") GROUP BY dimension, key"
	}
	// groupArraySorted keeps only the largest counts of a list, where ORDER BY would hold them all.
	// In the other dimensions, each key is a group of its own.
	return fmt.Sprintf(`SELECT dimension, kept.2, -(kept.1), kept.3, kept.4 FROM (
			SELECT dimension, arrayJoin(groupArraySorted(%d)((-clicks, key, bots, identified))) AS kept FROM (%s)
			WHERE clicks > 0 OR dimension IN ('day', 'quarter') AND bots > 0
			GROUP BY dimension, if(dimension IN (%s), '', key)
		)`, clicks.Top, all, eachDimension(scope.Lists(), "'%s'")) + countSettings
}

// A fact is some clicks of one kind. These two give the same columns: single clicks by the quarter of an hour, and
// daily totals by the day.

func eventFacts(lists []clicks.Dimension, from string) string {
	return `SELECT false AS rolled, toUInt32(intDiv(toUnixTimestamp64Milli(time), 900000) * 900) AS start,
		toUInt64(1) AS number, toUInt64(visitor != 0) AS with_visitor, ` + factColumns(lists) + " " + from
}

func totalFacts(lists []clicks.Dimension, from string) string {
	return "SELECT true, toUInt32(toUInt32(day) * 86400), total, identified, " + factColumns(lists) + " " + from
}

func factColumns(lists []clicks.Dimension) string {
	others := slices.DeleteFunc(slices.Clone(lists), func(d clicks.Dimension) bool { return d == clicks.ByLink })
	return "code, revision, bot, refused, " + eachDimension(others, "%s")
}

// groupFacts counts facts in every dimension, in one pass. With some columns and a comma in apart, it counts each of
// their values apart, and gives them first.
func groupFacts(facts string, lists []clicks.Dimension, apart string) string {
	// The first case that holds names a row's dimension, so the version comes before the code.
	return `SELECT ` + apart + `
			multiIf(grouping(revision) = 0, 'version', grouping(refused) = 0, 'refused',
				` + eachDimension(lists, "grouping(%s) = 0, '%[1]s'") + `, rolled, 'day', 'quarter') AS dimension,
			multiIf(grouping(revision) = 0, concat(toString(code), ' ', toString(revision)),
				grouping(refused) = 0, toString(refused),
				` + eachDimension(lists, "grouping(%s) = 0, toString(%[1]s)") + `, toString(start)) AS key,
			toInt64(if(grouping(refused) = 0, sum(turned_away), sum(people))) AS clicks,
			toInt64(sum(programs)) AS bots, toInt64(sum(with_visitor)) AS identified
		FROM (
			SELECT *, if(NOT bot AND refused = '', number, 0) AS people, if(bot AND refused = '', number, 0) AS programs,
				if(NOT bot AND refused != '', number, 0) AS turned_away
			FROM (` + facts + `))
		GROUP BY GROUPING SETS ((` + apart + `rolled, start), (` + apart + `code, revision), (` + apart + `refused),
			` + eachDimension(lists, "("+apart+"%s)") + `)`
}

// eachDimension fills in a pattern with the name of each dimension, and gives the results as an SQL list.
func eachDimension(dimensions []clicks.Dimension, pattern string) string {
	items := column(dimensions, func(name *clicks.Dimension) string { return fmt.Sprintf(pattern, *name) })
	return strings.Join(items, ", ")
}

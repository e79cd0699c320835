package clickhouse

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"linkledger/clicks"
	"linkledger/domain"
)

// versionsAtOnce is how many counts by version are passed on together.
const versionsAtOnce = 5000

// Count implements clicks.Store.
func (d *Database) Count(
	ctx context.Context, scope clicks.Scope, useVersions func([]clicks.VersionCount) error,
) (counts []clicks.Count, err error) {
	picked, err := selectionOf(scope)
	if err != nil {
		return nil, err
	}
	err = d.use(ctx, func() error {
		whole, isWhole, err := d.countFromSummaries(ctx, scope, picked)
		if err != nil {
			return err
		}
		if isWhole {
			counts = whole.Counts
			return useVersions(whole.Versions)
		}
		counts, err = d.countEveryClick(ctx, scope, picked, useVersions)
		return err
	})
	return counts, err
}

// countEveryClick reads the clicks and totals once for all dimensions, and beside that once for their visitors.
func (d *Database) countEveryClick(
	ctx context.Context, scope clicks.Scope, picked *selection, useVersions func([]clicks.VersionCount) error,
) ([]clicks.Count, error) {
	whole := []span{{scope.Start, scope.End}}
	rollups := picked.rollups([]span{{scope.StartDay, scope.EndDay}})
	queries, ctx := errgroup.WithContext(ctx)
	visitors := clicks.Count{Dimension: clicks.Visitors}
	queries.Go(func() error {
		// One query reads the boundary once, so a day that is rolled up meanwhile has its visitors counted once.
		query := "SELECT sum(found) FROM (" + selectVisitors(picked.eventsWithRepeats(whole)) +
			" UNION ALL SELECT toInt64(sum(visitors)) AS found " + rollups + ")" + d.groupingSettings()
		return d.conn.QueryRow(picked.in(ctx), query, picked.args...).Scan(&visitors.Clicks)
	})
	var found clicks.Summary
	queries.Go(func() error {
		facts := eventFacts(scope.Lists(), picked.events(whole)) +
			" UNION ALL " + totalFacts(scope.Lists(), rollups)
		query := keepTop(withTotalsHours(groupFacts(facts, scope.Lists()), scope, rollups), scope.Lists())
		return d.eachCount(ctx, query, picked, func(count clicks.Count) error {
			addCount(&found, count)
			if len(found.Versions) < versionsAtOnce {
				return nil
			}
			full := found.Versions
			found.Versions = nil
			return useVersions(full)
		})
	})
	if err := queries.Wait(); err != nil || len(found.Versions) == 0 {
		return append(found.Counts, visitors), err
	}
	return append(found.Counts, visitors), useVersions(found.Versions)
}

// eachCount runs a query whose rows have the fields of clicks.Count.
func (d *Database) eachCount(ctx context.Context, query string, picked *selection, use func(clicks.Count) error) error {
	var count clicks.Count
	targets := []any{(*string)(&count.Dimension), &count.Key, &count.Clicks, &count.Bots, &count.Identified}
	return d.eachRow(picked.in(ctx), query+d.groupingSettings(), picked.args, targets,
		func() error { return use(count) })
}

// addCount puts a row of a query in its place.
func addCount(to *clicks.Summary, count clicks.Count) {
	switch {
	case count.Clicks+count.Bots == 0:
	case count.Dimension == byVersion:
		code, revisionText, _ := strings.Cut(count.Key, " ")
		revision, _ := strconv.ParseInt(revisionText, 10, 64)
		version := clicks.Version{Code: domain.Code(code), Revision: domain.Revision(revision)}
		to.Versions = append(to.Versions, clicks.VersionCount{Version: version, Clicks: count.Clicks})
	default:
		to.Counts = append(to.Counts, count)
	}
}

// countVisitors counts those of some single clicks. It has a query to itself, so that its memory does not make the
// other counts spill.
func (d *Database) countVisitors(ctx context.Context, picked *selection, events string) (clicks.Count, error) {
	query := selectVisitors(events) + d.groupingSettings()
	visitors := clicks.Count{Dimension: clicks.Visitors}
	err := d.conn.QueryRow(picked.in(ctx), query, picked.args...).Scan(&visitors.Clicks)
	return visitors, err
}

func selectVisitors(events string) string {
	return "SELECT toInt64(count()) AS found FROM (SELECT visitor " + events + " AND visitor != 0 GROUP BY visitor)"
}

package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/clicks"
)

const (
	// maxSummaries bounds the length of a query's text, which lists them and the gaps between them.
	maxSummaries = 1000
	// maxMergedCounts bounds the memory that adding them up takes.
	maxMergedCounts = 200_000
)

// A summaryPlan says where a link's counts are.
type summaryPlan struct {
	// ofTotals are the days before the boundary that have current summaries, and ofClicks the spans after it.
	// Each list is in order, and does not overlap.
	ofTotals, ofClicks []summarySpan
	// boundary is in Unix seconds.
	boundary int64
}

func (p *summaryPlan) spans() []summarySpan { return slices.Concat(p.ofTotals, p.ofClicks) }

func (d *Database) planSummaries(ctx context.Context, scope clicks.Scope) (plan summaryPlan, err error) {
	const query = `SELECT span_start, span_seconds, arrivals, toInt64(assumeNotNull(` + boundarySeconds + `))
		FROM click_summaries WHERE code = $1 AND (span_start, span_seconds, arrivals) IN (` + arrivalsBySpan + `)
		ORDER BY span_start, span_seconds DESC`
	var found summarySpan
	coveredUntil := scope.Start
	targets := []any{&found.start, &found.seconds, &found.arrivals, &plan.boundary}
	err = d.eachRow(ctx, query, []any{string(scope.Code)}, targets, func() error {
		covered := found.span()
		switch {
		case len(plan.ofTotals)+len(plan.ofClicks) == maxSummaries:
		case int64(found.start) < plan.boundary:
			if covered.isWithin(scope.StartDay, scope.EndDay) {
				plan.ofTotals = append(plan.ofTotals, found)
			}
		case covered.isWithin(coveredUntil, scope.End):
			plan.ofClicks = append(plan.ofClicks, found)
			coveredUntil = covered.end
		}
		return nil
	})
	return plan, err
}

func (s span) isWithin(start, end time.Time) bool { return !s.start.Before(start) && !s.end.After(end) }

// countFromSummaries adds up a link's summaries, the single clicks between them, and its daily totals.
// It reports false if the scope has no summaries, or they are of no use after all.
func (d *Database) countFromSummaries(
	ctx context.Context, scope clicks.Scope, picked *selection,
) (whole clicks.Summary, isWhole bool, err error) {
	if scope.Code == "" || !scope.IsZero() {
		return whole, false, nil
	}
	plan, err := d.planSummaries(ctx, scope)
	if err != nil || len(plan.spans()) == 0 {
		return whole, false, err
	}
	whole, err = d.addUpParts(ctx, scope, picked, plan)
	if errors.Is(err, errTooManyKeys) || errors.Is(err, errSummaryDropped) {
		return whole, false, nil
	}
	if err != nil {
		return whole, false, err
	}
	// If a day was rolled up meanwhile, its summary and its totals may both have been counted.
	boundary, err := d.boundary(ctx)
	return whole, boundary.Unix() == plan.boundary, err
}

func (d *Database) addUpParts(
	ctx context.Context, scope clicks.Scope, picked *selection, plan summaryPlan,
) (clicks.Summary, error) {
	sum := &summarySum{places: map[countKey]int{}}
	queries, ctx := errgroup.WithContext(ctx)
	period := span{scope.Start, scope.End}
	queries.Go(func() error {
		events := picked.events(gapsBetween(plan.ofClicks, period))
		part, err := d.allCounts(ctx, groupFacts(eventFacts(scope.Lists(), events), scope.Lists()), picked)
		return errors.Join(err, sum.add(part))
	})
	queries.Go(func() error {
		days := slices.DeleteFunc(slices.Clone(plan.ofClicks), func(s summarySpan) bool { return !s.isDay() })
		visitors, err := d.countVisitors(ctx, picked, picked.eventsWithRepeats(gapsBetween(days, period)))
		return errors.Join(err, sum.add(clicks.Summary{Counts: []clicks.Count{visitors}}))
	})
	queries.Go(func() error {
		part, err := d.countTotals(ctx, scope, picked, gapsBetween(plan.ofTotals, span{scope.StartDay, scope.EndDay}))
		return errors.Join(err, sum.add(part))
	})
	queries.Go(func() error { return d.eachSummary(ctx, picked, plan, sum.add) })
	err := queries.Wait()
	return sum.Summary, err
}

// countTotals first asks whether some days have any totals, since merely planning their count takes several times as
// long.
func (d *Database) countTotals(
	ctx context.Context, scope clicks.Scope, picked *selection, days []span,
) (clicks.Summary, error) {
	rollups := picked.rollups(days)
	found, err := d.texts(ctx, "SELECT '' "+rollups+" LIMIT 1", picked.args...)
	if err != nil || len(found) == 0 {
		return clicks.Summary{}, err
	}
	counts := groupFacts(totalFacts(scope.Lists(), rollups), scope.Lists()) +
		" UNION ALL SELECT 'visitors', '', toInt64(sum(visitors)), 0, 0 " + rollups
	return d.allCounts(ctx, withTotalsHours(counts, scope, rollups), picked)
}

// gapsBetween gives what some spans, which are in order, leave of a whole.
func gapsBetween(spans []summarySpan, whole span) (gaps []span) {
	from := whole.start
	for _, covered := range spans {
		if start := covered.span().start; from.Before(start) {
			gaps = append(gaps, span{from, start})
		}
		from = covered.span().end
	}
	return append(gaps, span{from, whole.end})
}

var errSummaryDropped = errors.New("a summary was dropped while it was being read")

// eachSummary visits one summary of each span: the one that the plan saw, or a later one that has replaced it.
func (d *Database) eachSummary(
	ctx context.Context, picked *selection, plan summaryPlan, visit func(clicks.Summary) error,
) error {
	type spanKey struct{ seconds, start uint32 }
	// wanted has the arrivals of each span that has not been read yet.
	wanted := map[spanKey]uint64{}
	var keys []string
	for _, s := range plan.spans() {
		wanted[spanKey{s.seconds, s.start}] = s.arrivals
		keys = append(keys, fmt.Sprintf("(%d, %d)", s.seconds, s.start))
	}
	query := "SELECT span_seconds, span_start, arrivals, payload FROM click_summaries WHERE " + picked.condition +
		" AND (span_seconds, span_start) IN (" + strings.Join(keys, ", ") + ")"
	var key spanKey
	var arrivals uint64
	var payload string
	err := d.eachRow(ctx, query, picked.args, []any{&key.seconds, &key.start, &arrivals, &payload}, func() error {
		if planned, isWanted := wanted[key]; !isWanted || arrivals < planned {
			return nil
		}
		delete(wanted, key)
		summary, err := clicks.DecodeSummary([]byte(payload))
		if int64(key.start) < plan.boundary {
			summary = summary.AsTotals()
		}
		return errors.Join(err, visit(summary))
	})
	if err == nil && len(wanted) > 0 {
		return errSummaryDropped
	}
	return err
}

type countKey struct {
	dimension clicks.Dimension
	key       string
}

// A summarySum adds up summaries. It is safe for concurrent use.
type summarySum struct {
	clicks.Summary

	mu sync.Mutex
	// places has each count's index in Counts.
	places map[countKey]int
}

func (s *summarySum) add(part clicks.Summary) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Versions = append(s.Versions, part.Versions...)
	for _, count := range part.Counts {
		key := countKey{count.Dimension, count.Key}
		place, known := s.places[key]
		if !known {
			s.places[key] = len(s.Counts)
			s.Counts = append(s.Counts, count)
			continue
		}
		s.Counts[place].Clicks += count.Clicks
		s.Counts[place].Bots += count.Bots
		s.Counts[place].Identified += count.Identified
	}
	if len(s.Counts)+len(s.Versions) > maxMergedCounts {
		return errTooManyKeys
	}
	return nil
}

package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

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
	// spans have current summaries. They are in order, and do not overlap.
	spans []summarySpan
	// boundary is in Unix seconds. hasTotals says whether the link has any before it.
	boundary  int64
	hasTotals bool
}

func (d *Database) planSummaries(ctx context.Context, scope clicks.Scope) (plan summaryPlan, err error) {
	const query = `SELECT span_start, span_seconds, arrivals, toInt64(assumeNotNull(` + firstRawDay + `)) * 86400,
			toBool(assumeNotNull((SELECT count() FROM (SELECT 1 FROM click_rollups WHERE code = $1 LIMIT 1))))
		FROM click_summaries WHERE code = $1 AND (span_start, span_seconds, arrivals) IN (` + arrivalsBySpan + `)
		ORDER BY span_start, span_seconds DESC`
	var found summarySpan
	coveredUntil := scope.Start
	targets := []any{&found.start, &found.seconds, &found.arrivals, &plan.boundary, &plan.hasTotals}
	err = d.eachRow(ctx, query, []any{string(scope.Code)}, targets, func() error {
		covered := found.span()
		if !covered.start.Before(coveredUntil) && !covered.end.After(scope.End) && len(plan.spans) < maxSummaries {
			plan.spans = append(plan.spans, found)
			coveredUntil = covered.end
		}
		return nil
	})
	return plan, err
}

// countFromSummaries adds up a link's summaries, the single clicks between them, and its daily totals.
// It reports false if the scope has no summaries, or they are of no use after all.
func (d *Database) countFromSummaries(
	ctx context.Context, scope clicks.Scope, picked *selection,
) (whole clicks.Summary, isWhole bool, err error) {
	if scope.Code == "" || !scope.IsZero() {
		return whole, false, nil
	}
	plan, err := d.planSummaries(ctx, scope)
	if err != nil || len(plan.spans) == 0 {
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
	addQuery := func(query string) {
		queries.Go(func() error {
			part, err := d.allCounts(ctx, query, picked)
			return errors.Join(err, sum.add(part))
		})
	}
	addQuery(groupFacts(eventFacts(scope.Lists(), picked.events(gapsBetween(plan.spans, scope))), scope.Lists()))
	rollups := ""
	if plan.hasTotals {
		rollups = picked.rollups(scope.Period)
		addQuery(withHours(groupFacts(totalFacts(scope.Lists(), rollups), scope.Lists()), scope, picked))
	}
	queries.Go(func() error {
		days := slices.DeleteFunc(slices.Clone(plan.spans), func(s summarySpan) bool { return !s.isDay() })
		visitors, err := d.countVisitors(ctx, picked, picked.eventsWithRepeats(gapsBetween(days, scope)), rollups)
		return errors.Join(err, sum.add(clicks.Summary{Counts: []clicks.Count{visitors}}))
	})
	queries.Go(func() error { return d.eachSummary(ctx, picked, plan.spans, sum.add) })
	err := queries.Wait()
	return sum.Summary, err
}

// gapsBetween gives what some spans, which are in order, leave of a scope's period.
func gapsBetween(spans []summarySpan, scope clicks.Scope) (gaps []span) {
	from := scope.Start
	for _, covered := range spans {
		if start := covered.span().start; from.Before(start) {
			gaps = append(gaps, span{from, start})
		}
		from = covered.span().end
	}
	return append(gaps, span{from, scope.End})
}

var errSummaryDropped = errors.New("a summary was dropped while it was being read")

// eachSummary visits the latest summary of each span, which is at least as current as the one that the plan saw.
func (d *Database) eachSummary(
	ctx context.Context, picked *selection, spans []summarySpan, visit func(clicks.Summary) error,
) error {
	keys := column(spans, func(s *summarySpan) string { return fmt.Sprintf("(%d, %d)", s.seconds, s.start) })
	query := "SELECT argMax(payload, arrivals) FROM click_summaries WHERE " + picked.condition +
		" AND (span_seconds, span_start) IN (" + strings.Join(keys, ", ") + ") GROUP BY span_seconds, span_start"
	var payload string
	read := 0
	err := d.eachRow(ctx, query, picked.args, []any{&payload}, func() error {
		read++
		summary, err := clicks.DecodeSummary([]byte(payload))
		return errors.Join(err, visit(summary))
	})
	if err == nil && read < len(spans) {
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

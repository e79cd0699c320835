package clicks

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
)

// totalsTimeout is short because a list is answered without totals rather than held up.
const totalsTimeout = time.Second

// UsualLag is the longest that a click waits in one stage of a healthy system.
const UsualLag = 2 * time.Second

// A Backlog reports whether one place outside the store may hold clicks that the store should have by now.
// If it cannot tell, they may.
type Backlog func(ctx context.Context) bool

// A Reader reads figures from a store, and says when they may be low.
type Reader struct {
	Store Store
	// Backlogs are asked before each read, and any one of them makes the answer stale.
	Backlogs []Backlog
}

// Stats gives the statistics of the clicks in a scope. The counts by version go to the function, as in Store.Count.
func (r Reader) Stats(ctx context.Context, scope Scope, versions func([]VersionCount) error) (Stats, error) {
	stale := r.Stale(ctx)
	counts, err := r.Store.Count(ctx, scope, versions)
	if err != nil {
		return Stats{}, err
	}
	stats := statsOf(counts, scope)
	stats.Stale = stale
	stats.CutDays, err = r.cutDays(ctx, scope, stats.UTCDays)
	return stats, err
}

// cutDays gives the UTC days in which the period begins or ends, if only totals remain of the scope's clicks on them.
// counted are the days whose totals the answer has.
func (r Reader) cutDays(ctx context.Context, scope Scope, counted []string) (cut []string, err error) {
	for _, day := range scope.daysCut() {
		date := day.Format(time.DateOnly)
		hasTotals := slices.Contains(counted, date)
		if !hasTotals {
			if hasTotals, err = r.hasTotals(ctx, scope, day); err != nil {
				return nil, err
			}
		}
		if hasTotals {
			cut = append(cut, date)
		}
	}
	return cut, nil
}

func (r Reader) hasTotals(ctx context.Context, scope Scope, day time.Time) (bool, error) {
	boundary, err := r.Store.Boundary(ctx)
	if err != nil || !day.Before(boundary) {
		return false, err
	}
	next := day.Add(oneDay)
	scope.Period = Period{Zone: time.UTC, Start: day, End: next, StartDay: day, EndDay: next}
	counts, err := r.Store.Count(ctx, scope, func([]VersionCount) error { return nil })
	return slices.ContainsFunc(counts, func(c Count) bool { return c.Dimension == Day && c.Clicks > 0 }), err
}

// Stale reports whether some clicks have not reached the store.
func (r Reader) Stale(ctx context.Context) bool { return r.stale(ctx, UsualLag) }

// Totals gives the clicks of each link, with an entry for those that have none. stale means what it does in Stats.
func (r Reader) Totals(ctx context.Context, codes []domain.Code) (totals map[domain.Code]int64, stale bool, err error) {
	stale = r.stale(ctx, totalsTimeout)
	ctx, cancel := context.WithTimeout(ctx, totalsTimeout)
	defer cancel()
	counted, err := r.Store.Totals(ctx, codes)
	if err != nil {
		return nil, false, err
	}
	totals = make(map[domain.Code]int64, len(codes))
	for _, code := range codes {
		totals[code] = counted[code]
	}
	return totals, stale, nil
}

func (r Reader) stale(ctx context.Context, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return slices.ContainsFunc(r.Backlogs, func(holdsClicks Backlog) bool { return holdsClicks(ctx) })
}

//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// clickPatience is how long a click may take to be stored before it counts as lost.
const clickPatience = time.Minute

// times gives the median of a time over the rounds, and its range, in milliseconds.
func (f *fault) times(figure func(window) time.Duration) string {
	var values []float64
	for _, w := range f.windows {
		values = append(values, millis(figure(w)))
	}
	if slices.Max(values) == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f (%.0f-%.0f)", median(values), slices.Min(values), slices.Max(values))
}

// total adds up a count over the rounds.
func (f *fault) total(count func(window) int) (total int) {
	for _, w := range f.windows {
		total += count(w)
	}
	return total
}

func (f *fault) failures(of func(window) *outcomes) string {
	failed := f.total(func(w window) int { return of(w).failures })
	succeeded := f.total(func(w window) int { return len(of(w).successes) })
	return fmt.Sprintf("%d of %d", failed, failed+succeeded)
}

func printPauses(faults []*fault) {
	fmt.Printf("Times are medians (and ranges) of %d windows of at least %s; counts are totals.\n",
		len(faults[0].windows), windowLength)
	lines := [][]string{{
		"killed", "promotion ms", "creates: longest gap ms", "failed", "cached redirects: longest gap ms", "failed",
	}}
	failedVisits := 0
	for _, f := range faults {
		lines = append(lines, []string{
			f.name,
			f.times(func(w window) time.Duration { return w.promotion }),
			f.times(func(w window) time.Duration { return w.longestGap(w.creates) }),
			f.failures(func(w window) *outcomes { return w.creates }),
			f.times(func(w window) time.Duration { return w.longestGap(w.visits) }),
			f.failures(func(w window) *outcomes { return w.visits }),
		})
		failedVisits += f.total(func(w window) int { return w.visits.failures })
	}
	printTable(lines)
	printCheck(failedVisits == 0, "none", "%d cached redirects failed", failedVisits)
}

// printLosses looks, after the last fault, for every click and every link that was acknowledged.
func printLosses(ctx context.Context, t *traffic, faults []*fault) error {
	deadline := time.Now().Add(clickPatience)
	for _, f := range faults {
		visits := f.total(func(w window) int { return len(w.visits.successes) })
		var stored int
		err := await(ctx, "the clicks are counted", 2*clickPatience, time.Second, func() (done bool, err error) {
			stored, err = f.storedClicks(ctx, t.api)
			return stored >= visits || time.Now().After(deadline), err
		})
		if err != nil {
			return err
		}
		printCheck(stored == visits, "each once", "%s: %d clicks stored for %d visits", f.name, stored, visits)
	}
	lost := t.countLostLinks(ctx)
	printCheck(lost == 0, "none", "%d of %d acknowledged links are lost or lead elsewhere", lost, len(t.acknowledged))
	return nil
}

func (f *fault) storedClicks(ctx context.Context, api *product) (total int, err error) {
	for _, w := range f.windows {
		// Stores keep times less finely than the clock does.
		from := w.from.Truncate(time.Millisecond)
		to := w.to.Truncate(time.Millisecond).Add(time.Millisecond)
		count, err := api.storedClicks(ctx, from, to)
		if err != nil {
			return 0, err
		}
		total += int(count)
	}
	return total, nil
}

func (t *traffic) countLostLinks(ctx context.Context) int64 {
	var lost atomic.Int64
	var readers sync.WaitGroup
	for links := range slices.Chunk(t.acknowledged, len(t.acknowledged)/steadyCreators+1) {
		readers.Go(func() {
			for _, link := range links {
				if !t.holds(ctx, link) {
					lost.Add(1)
				}
			}
		})
	}
	readers.Wait()
	return lost.Load()
}

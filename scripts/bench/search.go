//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// searchRepeats is how many times each search is timed.
const searchRepeats = 21

type search struct {
	name, path string
	// finds is how many items the answer must have.
	finds int
}

func searches() []search {
	return []search{
		{"a rare tag", "/links?tag=rare", 1},
		{"an absent word", "/links?q=zzqqzz", 0},
		{"a rare word", "/links?q=needle", 1},
		{"a common word", "/links?q=newsletter&limit=20", 20},
		{"a rare domain", "/links?domain=example.net", 1},
		{"a common domain", "/links?domain=example.com&limit=20", 20},
		{"the log, an absent type", "/audit/events?type=LinkPurged", 0},
		{"the log, an absent actor", "/audit/events?actor=purge", 0},
		{"the log, an empty period", "/audit/events?from=2001-01-01T00:00:00Z&to=2002-01-01T00:00:00Z", 0},
	}
}

func searchScenario(ctx context.Context, r *run) error {
	for _, on := range []backEnd{onSQLite, onPostgres} {
		small, large, err := atBothSizes(ctx, r, on, timeSearches)
		if err != nil {
			return err
		}
		for i, s := range searches() {
			ratio := large[i].Seconds() / small[i].Seconds()
			printCheck(ratio <= flat, fmt.Sprint(flat), "%s, %s: %.2f ms at %d links, %.2f ms at %d: %.2f times",
				on, s.name, millis(small[i]), r.large/10, millis(large[i]), r.large, ratio)
		}
	}
	return nil
}

// timeSearches gives the median time of each search.
func timeSearches(ctx context.Context, p *product, _ int) ([]time.Duration, error) {
	// The oldest link is the last that a scan would come to.
	const rare = `{"url": "https://example.net/needle", "tags": ["rare"]}`
	if err := p.call(ctx, http.MethodPatch, "/links/"+string(codeOf(0)), rare, http.StatusOK, &struct{}{}); err != nil {
		return nil, err
	}
	if err := p.catchUp(ctx); err != nil {
		return nil, err
	}
	var medians []time.Duration
	for _, s := range searches() {
		median, err := timeSearch(ctx, p, s)
		if err != nil {
			return nil, err
		}
		medians = append(medians, median)
	}
	return medians, nil
}

func timeSearch(ctx context.Context, p *product, s search) (median time.Duration, err error) {
	times := make([]time.Duration, searchRepeats)
	for i := range times {
		var page struct {
			Items      []struct{}
			NextCursor string
		}
		began := time.Now()
		if err := p.call(ctx, http.MethodGet, s.path, "", http.StatusOK, &page); err != nil {
			return 0, err
		}
		times[i] = time.Since(began)
		if len(page.Items) != s.finds || (s.finds == 0 && page.NextCursor != "") {
			return 0, fmt.Errorf("%s found %d items, not %d, or gave up early", s.path, len(page.Items), s.finds)
		}
	}
	return percentile(times, 50), nil
}

//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// A contender is one row of a table.
type contender struct {
	name  string
	round func(ctx context.Context, seconds int) (sample, error)
	// product is nil for a baseline.
	product *product
	samples []sample
}

// A sample is one round of one contender.
type sample struct {
	result
	from, to time.Time
	// cpu includes what was spent in the time that it took to settle after the load.
	cpu, settling time.Duration
	peakBytes     float64
	// counted is how the product's metrics changed.
	counted metrics
}

// observe loads a server, and watches it until the work that the load left behind has settled.
func (r *run) observe(
	ctx context.Context, p *process, url string, l load, seconds int, settle func() error,
) (s sample, err error) {
	// Stores keep times less finely than the clock does.
	s.from = time.Now().Truncate(time.Millisecond)
	before, beforeErr := cpuTime(p.pid)
	if s.result, err = r.apply(ctx, url, l, seconds); err != nil {
		return s, err
	}
	ended := time.Now()
	if err := settle(); err != nil {
		return s, err
	}
	settled, settledErr := cpuTime(p.pid)
	s.to = time.Now().Truncate(time.Millisecond)
	s.settling = time.Since(ended)
	s.cpu = settled - before
	s.peakBytes, err = peakMemory(p.pid)
	return s, errors.Join(beforeErr, settledErr, err)
}

// contend makes a row of a product, whose own counts must show only the status that the load expects.
func (r *run) contend(name string, p *product, l load, settle func(context.Context) error) *contender {
	return &contender{name: name, product: p, round: func(ctx context.Context, seconds int) (sample, error) {
		before, err := p.scrape(ctx)
		if err != nil {
			return sample{}, err
		}
		s, err := r.observe(ctx, p.process, p.url, l, seconds, func() error { return settle(ctx) })
		if err != nil {
			return s, err
		}
		after, err := p.scrape(ctx)
		if err != nil {
			return s, err
		}
		s.counted = after.since(before)
		counter := "visits_total"
		if l.creates() {
			counter = "api_requests_total"
		}
		right := s.counted.sumOf(counter, fmt.Sprintf(`status="%d"`, l.status()))
		if l.kind == mixed {
			right += s.counted.sumOf("api_requests_total", `status="200"`)
		}
		if right < s.requests {
			return s, fmt.Errorf(
				"wrk had %.0f answers, but %s counts only %.0f with the status %d",
				s.requests, counter, right, l.status(),
			)
		}
		return s, nil
	}}
}

// contendForVisits makes a row whose rounds end when the worker has stored their clicks.
func (r *run) contendForVisits(name string, p, worker *product, links int) *contender {
	drain := func(ctx context.Context) error { return p.drain(ctx, worker) }
	return r.contend(name, p, load{kind: zipf, links: links}, drain)
}

func (c *contender) play(ctx context.Context, seconds int) error {
	s, err := c.round(ctx, seconds)
	if err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	c.samples = append(c.samples, s)
	return nil
}

// interleave gives each contender a turn in every round, so that a slow spell of the machine falls on them all.
// The order turns round each time, so that what one leaves the stores to do does not always fall on the same other.
func (r *run) interleave(ctx context.Context, contenders ...*contender) error {
	return r.interleaveFor(ctx, r.rounds, r.seconds, contenders...)
}

func (r *run) interleaveFor(ctx context.Context, rounds, seconds int, contenders ...*contender) error {
	order := slices.Clone(contenders)
	for range rounds {
		for _, c := range order {
			if err := c.play(ctx, seconds); err != nil {
				return err
			}
		}
		slices.Reverse(order)
	}
	for _, c := range contenders {
		if c.product != nil && r.profiles != "" {
			if err := r.profile(ctx, c); err != nil {
				return fmt.Errorf("profile %s: %w", c.name, err)
			}
		}
	}
	return nil
}

// profile plays a round that is not counted.
func (r *run) profile(ctx context.Context, c *contender) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		_, err := c.round(ctx, r.seconds)
		return err
	})
	group.Go(func() error { return r.saveProfile(ctx, c.name, c.product) })
	return group.Wait()
}

func (r *run) saveProfile(ctx context.Context, name string, p *product) error {
	profile, err := p.private(ctx, fmt.Sprint("/debug/pprof/profile?seconds=", r.seconds))
	if err != nil {
		return err
	}
	file := strings.NewReplacer(",", "", " ", "-").Replace(strings.ToLower(r.name + " " + name + ".pprof"))
	return os.WriteFile(filepath.Join(r.profiles, file), profile, 0o600)
}

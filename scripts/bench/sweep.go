//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// sweepTarget is in links a second: 100,000 within a minute.
const sweepTarget = 100_000 / 60.0

type swept struct {
	links int
	// laterSweep is how long a sweep of one link took to block it, while the large one ran.
	domainDryRun, accountDryRun, took, laterSweep time.Duration
	// blocks are the times of single blocks meanwhile.
	blocks []time.Duration
}

func (s swept) microsEach(d time.Duration) float64 { return d.Seconds() * 1e6 / float64(s.links) }

func sweepScenario(ctx context.Context, r *run) error {
	for _, on := range []backEnd{onSQLite, onPostgres} {
		small, large, err := atBothSizes(ctx, r, on, timeSweep)
		if err != nil {
			return err
		}
		compare := func(what string, first, second time.Duration) {
			before, after := small.microsEach(first), large.microsEach(second)
			printCheck(after/before <= flat, fmt.Sprint(flat),
				"%s, %s: %.1f µs a link at %d links, %.1f µs at %d: %.2f times",
				on, what, before, small.links, after, large.links, after/before)
		}
		compare("a domain's dry run", small.domainDryRun, large.domainDryRun)
		compare("an account's dry run", small.accountDryRun, large.accountDryRun)
		compare("a domain's sweep", small.took, large.took)
		rate := float64(large.links) / large.took.Seconds()
		printCheck(rate >= sweepTarget, fmt.Sprintf("%.0f", sweepTarget), "%s: %.0f links blocked a second", on, rate)
		slowest := slices.Max(large.blocks)
		printCheck(slowest < time.Second, "1000 ms", "%s, %d single blocks meanwhile: median %.0f ms, slowest %.0f ms",
			on, len(large.blocks), millis(percentile(large.blocks, 50)), millis(slowest))
		fmt.Printf("%s: a later sweep blocked its one link in %.1f s\n", on, large.laterSweep.Seconds())
	}
	return nil
}

func timeSweep(ctx context.Context, p *product, links int) (got swept, err error) {
	got.links = links
	if got.domainDryRun, err = p.timeDryRun(ctx, `"domain": "example.com"`, links); err != nil {
		return got, err
	}
	if got.accountDryRun, err = p.timeDryRun(ctx, `"account": "admin"`, links); err != nil {
		return got, err
	}
	const other = `{"url": "https://example.net/", "alias": "other"}`
	if err := p.call(ctx, http.MethodPost, "/links", other, http.StatusCreated, &struct{}{}); err != nil {
		return got, err
	}
	began := time.Now()
	id, err := p.startSweep(ctx, "example.com")
	if err != nil {
		return got, err
	}
	// Asking reads all of the sweep's claims, so a larger sweep is asked less often.
	every := time.Duration(links) * 5 * time.Microsecond
	err = await(ctx, "the sweep has finished", 20*time.Minute, every, func() (bool, error) {
		state, err := p.sweep(ctx, id)
		if err == nil && state.Links > 0 && got.laterSweep == 0 {
			got.laterSweep, err = p.timeLaterSweep(ctx)
		}
		took, blockErr := p.timeBlock(ctx, len(got.blocks)%links)
		got.blocks = append(got.blocks, took)
		finished := state.Status == "finished"
		if finished && state.Links != links {
			err = fmt.Errorf("it blocked %d links of %d", state.Links, links)
		}
		return finished, errors.Join(err, blockErr)
	})
	got.took = time.Since(began)
	return got, err
}

// timeDryRun gives the median of three.
func (p *product) timeDryRun(ctx context.Context, target string, links int) (time.Duration, error) {
	times := make([]time.Duration, 3)
	for i := range times {
		var preview struct{ Count int }
		began := time.Now()
		err := p.call(ctx, http.MethodPost, "/sweeps", `{"dryRun": true, `+target+`}`, http.StatusOK, &preview)
		if err != nil {
			return 0, err
		}
		if preview.Count != links {
			return 0, fmt.Errorf("a dry run counted %d links of %d", preview.Count, links)
		}
		times[i] = time.Since(began)
	}
	return percentile(times, 50), nil
}

type sweepState struct {
	ID, Status string
	Links      int
}

func (p *product) startSweep(ctx context.Context, name string) (string, error) {
	var started sweepState
	body := fmt.Sprintf(`{"domain": %q, "reason": "A benchmark"}`, name)
	err := p.call(ctx, http.MethodPost, "/sweeps", body, http.StatusCreated, &started)
	return started.ID, err
}

func (p *product) sweep(ctx context.Context, id string) (state sweepState, err error) {
	err = p.call(ctx, http.MethodGet, "/sweeps/"+id, "", http.StatusOK, &state)
	return state, err
}

func (p *product) timeLaterSweep(ctx context.Context) (time.Duration, error) {
	began := time.Now()
	if _, err := p.startSweep(ctx, "example.net"); err != nil {
		return 0, err
	}
	err := await(ctx, "the later sweep has blocked", 20*time.Minute, 50*time.Millisecond, func() (bool, error) {
		var link struct{ Status string }
		err := p.call(ctx, http.MethodGet, "/links/other", "", http.StatusOK, &link)
		return link.Status == "blocked", err
	})
	return time.Since(began), err
}

func (p *product) timeBlock(ctx context.Context, link int) (time.Duration, error) {
	began := time.Now()
	path := "/links/" + string(codeOf(link)) + "/block"
	err := p.call(ctx, http.MethodPost, path, `{"reason": "A benchmark"}`, http.StatusOK, &struct{}{})
	return time.Since(began), err
}

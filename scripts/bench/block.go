//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
)

const (
	blocks = 300
	// blockLoadSeconds only bounds the load, which is stopped after the last block.
	blockLoadSeconds = 600
)

func blockScenario(ctx context.Context, r *run) error {
	// The links to block come after those of the load, all of whose answers must be redirects.
	s, err := r.freshStack(ctx, few+2*blocks)
	if err != nil {
		return err
	}
	processes := make([]*product, 2)
	for i := range processes {
		if processes[i], err = r.startRedirects(ctx, s); err != nil {
			return err
		}
	}
	if err := r.clearServerCore(ctx); err != nil {
		return err
	}
	// First the load of the other scenarios, and then twice that on the same core.
	if err := r.timeBlocks(ctx, s, processes, 1); err != nil {
		return err
	}
	return r.timeBlocks(ctx, s, processes, 2)
}

func (r *run) timeBlocks(ctx context.Context, s stack, processes []*product, loaded int) (err error) {
	var stops []func() (result, error)
	for _, p := range processes[:loaded] {
		stop, err := r.keepLoaded(ctx, p)
		if err != nil {
			return err
		}
		stops = append(stops, stop)
	}
	times := make([]time.Duration, blocks)
	for i := range times {
		if times[i], err = timeBlock(ctx, s.backOffice, processes, codeOf(few+(loaded-1)*blocks+i)); err != nil {
			return err
		}
	}
	if r.profiles != "" {
		if err := r.saveProfile(ctx, "load", processes[0]); err != nil {
			return err
		}
	}
	for i, stop := range stops {
		got, err := stop()
		if err != nil {
			return err
		}
		fmt.Printf(
			"load on process %d: %.0f req/s, p50 %.2f ms, p99 %.2f ms\n",
			i+1, sample{result: got}.rate(), millis(got.p50), millis(got.p99),
		)
	}
	printCheck(
		percentile(times, 99) < 50*time.Millisecond,
		"p99 under 50 ms",
		"%d blocks with %d loaded, to 451 on both: p50 %.1f ms, p99 %.1f ms, worst %.1f ms",
		blocks,
		loaded,
		millis(percentile(times, 50)),
		millis(percentile(times, 99)),
		millis(percentile(times, 100)),
	)
	return nil
}

// keepLoaded returns once wrk's requests are arriving. They go on until stop is called, or the scenario ends.
func (r *run) keepLoaded(ctx context.Context, p *product) (stop func() (result, error), err error) {
	l := load{kind: zipf, links: few}
	before, scrapeErr := p.scrape(ctx)
	wrk, err := r.wrk(ctx, p.url, l, blockLoadSeconds)
	if err := errors.Join(scrapeErr, err); err != nil {
		return nil, err
	}
	var output bytes.Buffer
	wrk.Stdout, wrk.Stderr = &output, &output
	if err := wrk.Start(); err != nil {
		return nil, err
	}
	stop = sync.OnceValues(func() (result, error) {
		if err := errors.Join(wrk.Process.Signal(os.Interrupt), wrk.Wait()); err != nil {
			return result{}, fmt.Errorf("wrk: %w: %s", err, &output)
		}
		return l.parse(output.String())
	})
	r.atEnd.add(func() error {
		_, _ = stop() // If this is the first call, the scenario has already failed.
		return nil
	})
	return stop, await(ctx, "the load has begun", 10*time.Second, 50*time.Millisecond, func() (bool, error) {
		now, err := p.scrape(ctx)
		return now.since(before).sum("visits_total") > 1000, err
	})
}

// timeBlock gives the time from a block's answer until the last of the processes has answered 451.
func timeBlock(ctx context.Context, api *product, processes []*product, code domain.Code) (time.Duration, error) {
	// A link that is not in the cache would be read afresh, and prove nothing.
	for _, p := range processes {
		if got, err := p.visit(ctx, code); err != nil {
			return 0, err
		} else if got.status != http.StatusFound {
			return 0, fmt.Errorf("/%s answered %d before its block", code, got.status)
		}
	}
	path := "/links/" + string(code) + "/block"
	if err := api.call(ctx, http.MethodPost, path, `{"reason":"Phishing"}`, http.StatusOK, &struct{}{}); err != nil {
		return 0, err
	}
	answered := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	for _, p := range processes {
		group.Go(func() error {
			return await(ctx, "/"+string(code)+" is blocked", time.Minute, time.Millisecond, func() (bool, error) {
				got, err := p.visit(ctx, code)
				blocked := got.status == http.StatusUnavailableForLegalReasons
				if err == nil && !blocked && got.status != http.StatusFound {
					err = fmt.Errorf("it answered %d", got.status)
				}
				return blocked, err
			})
		})
	}
	err := group.Wait()
	return time.Since(answered), err
}

//go:build linux

package main

import (
	"context"
	"errors"
	"syscall"
)

// sameSpeed is the least ratio that counts as no slower, since two equal rows differ by this much.
const sameSpeed = 0.95

// startRedirects runs a redirect process on the server's core, with every link of the stack in its cache.
func (r *run) startRedirects(ctx context.Context, s stack, flags ...string) (*product, error) {
	p, err := r.serve(ctx, s.stores, underTest, append([]string{"--roles=redirect"}, flags...)...)
	if err != nil {
		return nil, err
	}
	return p, p.warm(ctx, s.links, s.backOffice)
}

func redirectScenario(ctx context.Context, r *run) error {
	s, err := r.freshStack(ctx, few)
	if err != nil {
		return err
	}
	p, err := r.startRedirects(ctx, s)
	if err != nil {
		return err
	}
	bareServer, err := r.startBare(ctx)
	if err != nil {
		return err
	}
	nginxServer, err := r.startNginx(ctx)
	if err != nil {
		return err
	}
	if err := r.clearServerCore(ctx); err != nil {
		return err
	}
	usual := load{kind: zipf, links: few}
	nginx := r.contendAsBaseline("nginx", nginxServer, usual)
	bare := r.contendAsBaseline("bare fasthttp", bareServer, usual)
	spread, viral := r.contendForVisits("Zipf", p, s.backOffice, few), r.contendForVisits("viral", p, s.backOffice, 1)
	alone := r.contendAlone("Zipf, stored later", p, s.backOffice)
	if err := r.interleave(ctx, bare, spread, viral, alone, nginx); err != nil {
		return err
	}
	printRows(
		row{nginx, 1, 0},
		row{bare, bare.byCPU(nginx), 0},
		row{spread, spread.byCPU(nginx), 0.65},
		row{viral, viral.byCPU(nginx), 0.65},
		row{alone, alone.byCPU(nginx), 0},
	)
	printCheck(viral.byCPU(spread) >= sameSpeed, "no slower, within 5%", "viral: %.3f of Zipf", viral.byCPU(spread))
	const reads, sources, fromRedis = "visit_store_reads_total", "visit_duration_seconds_count", `source="redis"`
	printCheck(
		viral.percentOfRequests(reads, "")+viral.percentOfRequests(sources, fromRedis) < 0.01,
		"under 0.01% of requests",
		"viral: %.0f store reads, %.0f answers from Redis",
		viral.counted(reads, ""),
		viral.counted(sources, fromRedis),
	)
	return printClicks(ctx, s.backOffice, spread, viral, alone)
}

// contendAlone pauses the worker during the load, so that wrk shares its core with no more than it does for a baseline.
func (r *run) contendAlone(name string, p, worker *product) *contender {
	resume := func() error { return syscall.Kill(worker.pid, syscall.SIGCONT) }
	c := r.contend(
		name, p, load{kind: zipf, links: few},
		func(ctx context.Context) error { return errors.Join(resume(), p.drain(ctx, worker)) },
	)
	play := c.round
	c.round = func(ctx context.Context, seconds int) (sample, error) {
		if err := syscall.Kill(worker.pid, syscall.SIGSTOP); err != nil {
			return sample{}, err
		}
		s, err := play(ctx, seconds)
		return s, errors.Join(err, resume())
	}
	return c
}

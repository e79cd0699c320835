//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
)

// startEmbedded runs every role on the server's core, with every link in its cache.
func (r *run) startEmbedded(ctx context.Context, flags ...string) (*product, error) {
	s, err := r.freshStores(ctx, onSQLite, few)
	if err != nil {
		return nil, err
	}
	p, err := r.serve(ctx, s, underTest, flags...)
	if err != nil {
		return nil, err
	}
	return p, errors.Join(p.catchUp(ctx), p.warm(ctx, few, p))
}

func embeddedScenario(ctx context.Context, r *run) error {
	nginx, ours, err := r.embeddedBesideNginx(ctx, load{kind: zipf, links: few}, 0.55)
	if err != nil {
		return err
	}
	times := ours.median(sample.p99Millis) / nginx.median(sample.p99Millis)
	printCheck(times <= 3, "3 at most", "p99 is %.1f times nginx's", times)
	return nil
}

func connectionsScenario(ctx context.Context, r *run) error {
	_, _, err := r.embeddedBesideNginx(ctx, load{kind: zipf, links: few, headers: []string{"Connection: close"}}, 0.5)
	return err
}

func agentsScenario(ctx context.Context, r *run) error {
	_, _, err := r.embeddedBesideNginx(ctx, load{kind: manyAgents, links: few}, 0.5)
	return err
}

// embeddedBesideNginx gives both the same load, and prints how they did.
func (r *run) embeddedBesideNginx(ctx context.Context, l load, target float64) (nginx, ours *contender, err error) {
	p, err := r.startEmbedded(ctx)
	if err != nil {
		return nil, nil, err
	}
	nginxServer, err := r.startNginx(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := r.clearServerCore(ctx); err != nil {
		return nil, nil, err
	}
	nginx = r.contendAsBaseline("nginx", nginxServer, l)
	ours = r.contend("embedded", p, l, func(ctx context.Context) error { return p.drain(ctx, p) })
	// Clicks are filed 300,000 at a time, which most short rounds would not pay for.
	rounds, seconds := max(1, r.rounds/2), r.seconds*4
	if err := r.interleaveFor(ctx, rounds, seconds, nginx, ours); err != nil {
		return nil, nil, err
	}
	fmt.Printf("%d rounds of %d s\n", rounds, seconds)
	printRows(row{nginx, 1, 0}, row{ours, ours.byCPU(nginx), target})
	return nginx, ours, printClicks(ctx, p, ours)
}

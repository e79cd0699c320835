//go:build linux

package main

import (
	"context"
	"fmt"
)

func createsScenario(ctx context.Context, r *run) error {
	pgbench, err := r.preparePgbench(ctx)
	if err != nil {
		return err
	}
	contenders, targets := []*contender{pgbench}, []float64{0}
	for _, on := range []backEnd{onSQLite, onPostgres} {
		s, err := r.freshStores(ctx, on, few)
		if err != nil {
			return err
		}
		flags := []string{"--rate-limits=off"}
		if on == onPostgres {
			flags = append(flags, "--roles=api,worker", "--clicks=off")
		}
		p, err := r.serve(ctx, s, helper, flags...)
		if err != nil {
			return err
		}
		if err := p.catchUp(ctx); err != nil {
			return err
		}
		contenders = append(
			contenders,
			r.contend(string(on), p, load{kind: create}, p.catchUp),
			r.contend(string(on)+", keyed", p, load{kind: createKeyed}, p.catchUp),
		)
		targets = append(targets, 0.5, 0.35)
	}
	if err := r.interleave(ctx, contenders...); err != nil {
		return err
	}
	var rows []row
	for i, c := range contenders {
		rows = append(rows, row{c, c.byRate(pgbench), targets[i]})
	}
	printRows(rows...)
	for _, c := range contenders[1:] {
		fmt.Printf("%s: projections caught up %.1f s after the load; %.0f req/s with that time\n", c.name,
			c.median(func(s sample) float64 { return s.settling.Seconds() }),
			c.median(func(s sample) float64 { return s.requests / (s.elapsed + s.settling).Seconds() }))
	}
	return nil
}

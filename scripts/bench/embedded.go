//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
)

func embeddedScenario(ctx context.Context, r *run) error {
	s, err := r.freshStores(ctx, onSQLite, few)
	if err != nil {
		return err
	}
	p, err := r.serve(ctx, s, underTest)
	if err != nil {
		return err
	}
	if err := errors.Join(p.catchUp(ctx), p.warm(ctx, few, p)); err != nil {
		return err
	}
	bare, err := r.startBare(ctx)
	if err != nil {
		return err
	}
	if err := r.clearServerCore(ctx); err != nil {
		return err
	}
	short, sustained := r.contendForVisits("Zipf", p, p, few), r.contendForVisits("sustained", p, p, few)
	if err := r.interleave(ctx, bare, short); err != nil {
		return err
	}
	if err := sustained.play(ctx, 5*r.seconds); err != nil {
		return err
	}
	charged := func(c *contender) row { return row{c, c.median(sample.chargedRate) / bare.median(sample.rate), 0.65} }
	printRows(row{bare, 1, 0}, charged(short), charged(sustained))
	for _, c := range []*contender{short, sustained} {
		fmt.Printf("%s: %.0f req/s once charged, which gives the ratio; %.3f of bare by CPU per request\n", c.name, c.median(sample.chargedRate), c.byCPU(bare))
	}
	return printClicks(ctx, p, short, sustained)
}

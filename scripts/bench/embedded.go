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
	sustained := r.contendForVisits("sustained", p, p, few)
	// Clicks are filed 300,000 at a time, which most short rounds would not pay for.
	rounds, seconds := max(1, r.rounds*3/5), r.seconds*4
	if err := r.interleaveFor(ctx, rounds, seconds, bare, sustained); err != nil {
		return err
	}
	printRows(row{bare, 1, 0}, row{sustained, sustained.median(sample.chargedRate) / bare.median(sample.rate), 0.65})
	fmt.Printf("%d rounds of %d s: %.0f req/s once charged, which gives the ratio; %.3f of bare by CPU per request\n",
		rounds, seconds, sustained.median(sample.chargedRate), sustained.byCPU(bare))
	return printClicks(ctx, p, sustained)
}

//go:build linux

package main

import (
	"context"
	"fmt"
)

func millionScenario(ctx context.Context, r *run) error {
	stores, err := r.largeStores(ctx, onPostgres, r.many)
	if err != nil {
		return err
	}
	largeStack, err := r.startStack(ctx, stores)
	if err != nil {
		return err
	}
	smallStack, err := r.freshStack(ctx, few)
	if err != nil {
		return err
	}
	var contenders []*contender
	for _, s := range []stack{smallStack, largeStack} {
		p, err := r.startRedirects(ctx, s)
		if err != nil {
			return err
		}
		contenders = append(contenders, r.contendForVisits(fmt.Sprint(s.links, " links"), p, s.backOffice, s.links))
	}
	if err := r.clearServerCore(ctx); err != nil {
		return err
	}
	if err := r.interleave(ctx, contenders...); err != nil {
		return err
	}
	small, large := contenders[0], contenders[1]
	printRows(row{small, 1, 0}, row{large, large.byRate(small), 0.85})
	fmt.Printf("%s: %.3f by CPU per request; Redis answered %.3f%% of requests\n",
		large.name, large.byCPU(small), large.percentOfRequests("visit_duration_seconds_count", `source="redis"`))
	reads := large.percentOfRequests("visit_store_reads_total", "")
	printCheck(reads < 1, "under 1%", "%s: %.3f%% of requests reached the event store", large.name, reads)
	printCheck(large.peakMB() < 400, "under 400 MB", "%s: %.0f MB at the peak", large.name, large.peakMB())
	if err := printClicks(ctx, smallStack.backOffice, small); err != nil {
		return err
	}
	return printClicks(ctx, largeStack.backOffice, large)
}

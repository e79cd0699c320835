//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// flat is how many times more a job may cost in a store ten times the size.
const flat = 1.5

// atBothSizes measures one process with every role, first with a tenth of -large links and then with all of them.
// The links are all the admin's, and all lead to subdomains of example.com.
func atBothSizes[T any](
	ctx context.Context, r *run, on backEnd, measure func(context.Context, *product, int) (T, error),
) (small, large T, err error) {
	atSize := func(links int) (got T, err error) {
		// A run of its own frees each store before the next is filled.
		sized := &run{bench: r.bench, name: r.name, dir: r.dir}
		defer func() { err = errors.Join(err, sized.atEnd.run()) }()
		p, err := sized.serveProjected(ctx, on, links)
		if err != nil {
			return got, fmt.Errorf("%s, %d links: %w", on, links, err)
		}
		return measure(ctx, p, links)
	}
	if small, err = atSize(r.large / 10); err != nil {
		return small, large, err
	}
	large, err = atSize(r.large)
	return small, large, err
}

func (r *run) serveProjected(ctx context.Context, on backEnd, links int) (*product, error) {
	s, err := r.freshStores(ctx, on, links)
	if err != nil {
		return nil, err
	}
	defer noteIfSlow(fmt.Sprintf("projecting %d links", links), time.Now())
	rebuild := command(ctx, r.cores.all, s.env, r.binary, "projections", "rebuild", "dashboard")
	if _, err := outputOf(rebuild); err != nil {
		return nil, err
	}
	p, err := r.serve(ctx, s, helper, "--rate-limits=off")
	if err != nil {
		return nil, err
	}
	return p, p.catchUp(ctx)
}

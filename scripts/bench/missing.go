//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
)

// newLinkPause keeps the new links few beside the unknown codes.
const newLinkPause = 20 * time.Millisecond

// newLinks are created on one process and visited at once on another.
type newLinks struct {
	api, redirects    *product
	created, notFound int
}

func missingScenario(ctx context.Context, r *run) error {
	s, err := r.freshStack(ctx, few)
	if err != nil {
		return err
	}
	p, err := r.startRedirects(ctx, s, "--rate-limits=off")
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
	before, err := footprint(ctx, s, p)
	if err != nil {
		return err
	}
	nginx := r.contendAsBaseline("nginx", nginxServer, load{kind: zipf, links: few})
	fresh := &newLinks{api: s.backOffice, redirects: p}
	unknown := r.contend("unknown codes", p, load{kind: missing}, func(context.Context) error { return nil })
	fresh.accompany(unknown)
	if err := r.interleave(ctx, nginx, unknown); err != nil {
		return err
	}
	after, err := footprint(ctx, s, p)
	if err != nil {
		return err
	}
	printRows(row{nginx, 1, 0}, row{unknown, unknown.byCPU(nginx), 0})
	reads := unknown.percentOfRequests("visit_store_reads_total", "")
	printCheck(
		reads < 1, "under 1%",
		"stream reads for %.3f%% of requests, those of new links included (and head checks for %.1f%%)",
		reads, unknown.percentOfRequests("visit_head_checks_total", ""),
	)
	printCheck(fresh.notFound == 0, "none", "%d false 404s for %d new links", fresh.notFound, fresh.created)
	fmt.Printf("before: %s\nafter:  %s\n", before, after)
	fmt.Printf("peak MB after each round: %.0f\n", unknown.each(func(s sample) float64 { return s.peakBytes / 1e6 }))
	return nil
}

// accompany makes links during each of a contender's rounds.
func (n *newLinks) accompany(c *contender) {
	alone := c.round
	c.round = func(ctx context.Context, seconds int) (s sample, err error) {
		group, ctx := errgroup.WithContext(ctx)
		ended := make(chan struct{})
		group.Go(func() (err error) {
			defer close(ended)
			s, err = alone(ctx, seconds)
			return err
		})
		group.Go(func() error {
			for {
				select {
				case <-ended:
					return nil
				case <-time.After(newLinkPause):
					if err := n.createAndVisit(ctx); err != nil {
						return err
					}
				}
			}
		})
		err = group.Wait()
		return s, err
	}
}

func (n *newLinks) createAndVisit(ctx context.Context) error {
	var link struct{ Code domain.Code }
	destination := destinationOf(few + n.created)
	body := fmt.Sprintf(`{"url":%q}`, destination)
	if err := n.api.call(ctx, http.MethodPost, "/links", body, http.StatusCreated, &link); err != nil {
		return err
	}
	n.created++
	got, err := n.redirects.visit(ctx, link.Code)
	switch {
	case err != nil:
		return err
	case got.status == http.StatusNotFound:
		n.notFound++
	case got.status != http.StatusFound || got.location != destination:
		return fmt.Errorf("the new link /%s answered %d %q", link.Code, got.status, got.location)
	}
	return nil
}

// footprint says what the process and Redis hold now.
func footprint(ctx context.Context, s stack, p *product) (string, error) {
	resident, residentErr := procBytes(statusFile(p.pid), "VmRSS")
	keys, keysErr := s.redis.DBSize(ctx).Result()
	info, infoErr := s.redis.Info(ctx, "memory").Result()
	used, usedErr := field(info, "used_memory")
	bytes, err := strconv.ParseFloat(used, 64)
	return fmt.Sprintf("the process holds %.0f MB, and Redis %d keys in %.1f MB", resident/1e6, keys, bytes/1e6),
		errors.Join(residentErr, keysErr, infoErr, usedErr, err)
}

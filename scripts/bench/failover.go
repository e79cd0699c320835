//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// failoverRounds are few, since the stack must be made whole again after every fault.
const failoverRounds = 3

// A fault is one row of the failover scenario.
type fault struct {
	name string
	// strike kills a server, and returns once another has taken its place. It is nil in the row with no fault.
	strike  func(context.Context) error
	windows []window
}

func failoverScenario(ctx context.Context, r *run) error {
	h, err := r.startHAStack(ctx)
	if err != nil {
		return err
	}
	faults, err := r.part("faults")
	if err != nil {
		return err
	}
	// Its processes end before the rates are taken.
	if err := errors.Join(faults.measureFaults(ctx, h), faults.atEnd.run()); err != nil {
		return err
	}
	return r.measureStandbyCost(ctx, h)
}

func (r *run) measureFaults(ctx context.Context, h haStack) error {
	t, err := r.deployOn(ctx, h)
	if err != nil {
		return err
	}
	if err := printSpread(ctx, h); err != nil {
		return err
	}
	faults := []*fault{
		{name: "no fault"},
		{name: "PostgreSQL primary", strike: h.replacePostgresPrimary},
		{name: "a Cluster primary", strike: h.redisFailover(redisCluster)},
		{name: "Sentinel's primary", strike: h.redisFailover(redisStream)},
	}
	for range min(r.rounds, failoverRounds) {
		for _, f := range faults {
			if err := f.play(ctx, h, t); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
		}
	}
	printPauses(faults)
	return printLosses(ctx, t, faults)
}

// deployOn starts an api and worker, and a redirect process that has every seeded link in its cache.
func (r *run) deployOn(ctx context.Context, h haStack) (*traffic, error) {
	settings, settingsErr := h.settings(ctx)
	log, logErr := h.database("linkledger_events")
	if err := errors.Join(settingsErr, logErr); err != nil {
		return nil, err
	}
	if err := seedPostgres(ctx, log, few); err != nil {
		return nil, err
	}
	s := &stores{env: append(settings, "LINKLEDGER_DATA_DIR="+r.dir)}
	// The limit is out of reach but not off, so that each create is counted in the cluster.
	api, err := r.serve(ctx, s, helper, "--roles=api,worker", "--tiers=standard:rate=10000/s")
	if err != nil {
		return nil, err
	}
	if err := api.catchUp(ctx); err != nil {
		return nil, err
	}
	redirects, err := r.serve(ctx, s, helper, "--roles=redirect")
	if err != nil {
		return nil, err
	}
	return &traffic{api: api, redirects: redirects}, redirects.warm(ctx, few, api)
}

// play watches one window, and leaves the stack whole again.
func (f *fault) play(ctx context.Context, h haStack, t *traffic) error {
	w, err := t.watch(ctx, f.strike)
	if err != nil {
		return err
	}
	f.windows = append(f.windows, w)
	if f.strike != nil {
		if err := h.up(ctx); err != nil {
			return err
		}
	}
	return t.api.catchUp(ctx)
}

// replacePostgresPrimary promotes at once. A real deployment first takes some time to notice that the primary is gone.
func (h haStack) replacePostgresPrimary(ctx context.Context) error {
	primary, err := h.postgresPrimary()
	if err != nil {
		return err
	}
	if err := h.kill(primary); err != nil {
		return err
	}
	return h.script(ctx, "promote")
}

// redisFailover gives a strike that kills a primary of the group, and waits for Redis itself to replace it.
func (h haStack) redisFailover(group redisGroup) func(context.Context) error {
	return func(ctx context.Context) error {
		before, err := h.redisPrimaries(ctx, group, "")
		if err != nil {
			return err
		}
		if len(before) == 0 {
			return fmt.Errorf("%s has no primary", group)
		}
		victim := before[0]
		if err := h.kill(victim); err != nil {
			return err
		}
		return await(ctx, victim+" is replaced", time.Minute, 50*time.Millisecond, func() (bool, error) {
			now, err := h.redisPrimaries(ctx, group, victim)
			return len(now) == len(before), err
		})
	}
}

// printSpread counts the keys that the seeded links gave each primary of the cluster.
func printSpread(ctx context.Context, h haStack) error {
	primaries, err := h.redisPrimaries(ctx, redisCluster, "")
	if err != nil {
		return err
	}
	var counts []float64
	var total float64
	for _, server := range primaries {
		info, err := h.redisInfo(ctx, server, "keyspace")
		if err != nil {
			return err
		}
		var keys float64
		line, _ := field(info, "db0") // An empty server has no such line, and no keys.
		_, _ = fmt.Sscanf(line, "keys=%f", &keys)
		counts = append(counts, keys)
		total += keys
	}
	if total == 0 {
		return errors.New("the cluster holds no keys")
	}
	fmt.Printf("%d links: the cluster's primaries hold %.0f keys; the fullest has %.3f times the mean\n",
		few, counts, slices.Max(counts)*float64(len(counts))/total)
	return nil
}

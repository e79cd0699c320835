//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A build is one binary on a stack of its own, with every link cached.
type build struct {
	*contender
	// heapEach and redisEach are the bytes that a link takes in the process and in Redis.
	heapEach, redisEach float64
}

func earlierScenario(ctx context.Context, r *run) error {
	if r.earlier == "" {
		fmt.Println("skipped: it needs -earlier")
		return nil
	}
	before, err := r.startBuild(ctx, "earlier", r.earlier)
	if err != nil {
		return err
	}
	now, err := r.startBuild(ctx, "this build", r.binary)
	if err != nil {
		return err
	}
	if err := r.interleave(ctx, before.contender, now.contender); err != nil {
		return err
	}
	printRows(row{before.contender, 1, 0}, row{now.contender, now.byCPU(before.contender), sameSpeed})
	printCheck(before.heapEach/now.heapEach >= sameSpeed, "no more, within 5%",
		"live heap for each cached link: %.1f bytes, and earlier %.1f", now.heapEach, before.heapEach)
	printCheck(now.redisEach <= before.redisEach, "no more",
		"a link's record in Redis: %.1f bytes, and earlier %.1f", now.redisEach, before.redisEach)
	return nil
}

// startBuild gives each binary its own stores, since an earlier one may refuse those that a later one has migrated.
func (r *run) startBuild(ctx context.Context, name, binary string) (b build, err error) {
	own, err := r.part(name)
	if err != nil {
		return b, err
	}
	own.binary = binary
	s, err := own.freshStack(ctx, r.large)
	if err != nil {
		return b, err
	}
	p, err := own.serve(ctx, s.stores, underTest, "--roles=redirect")
	if err != nil {
		return b, err
	}
	if err := p.catchUp(ctx); err != nil {
		return b, err
	}
	empty, emptyErr := p.liveHeap(ctx)
	warmErr := p.warm(ctx, s.links, s.backOffice)
	full, fullErr := p.liveHeap(ctx)
	redisEach, redisErr := s.recordBytes(ctx)
	b = build{
		contender: own.contendForVisits(name, p, s.backOffice, min(few, s.links)),
		heapEach:  (full - empty) / float64(s.links),
		redisEach: redisEach,
	}
	return b, errors.Join(emptyErr, warmErr, fullErr, redisErr, own.clearServerCore(ctx))
}

// liveHeap collects garbage twice, since pools keep their contents through one collection.
func (p *product) liveHeap(ctx context.Context) (float64, error) {
	for range 2 {
		if _, err := p.private(ctx, "/debug/pprof/heap?gc=1"); err != nil {
			return 0, err
		}
	}
	text, err := p.private(ctx, "/metrics")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), "\ngo_memstats_heap_alloc_bytes ")
	value, _, _ := strings.Cut(rest, "\n")
	return strconv.ParseFloat(value, 64)
}

// recordBytes is the length of the first link's key and value in Redis.
func (s stack) recordBytes(ctx context.Context) (float64, error) {
	keys, err := s.redis.Keys(ctx, "*:"+string(codeOf(0))).Result()
	if err != nil {
		return 0, err
	}
	if len(keys) != 1 {
		return 0, fmt.Errorf("there are %d records of one link in Redis", len(keys))
	}
	length, err := s.redis.StrLen(ctx, keys[0]).Result()
	return float64(len(keys[0])) + float64(length), err
}

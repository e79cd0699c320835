//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const (
	startTarget = 5 * time.Second
	// afterStart is for how long a new redirect process is watched, to see what it goes on reading.
	afterStart = 30 * time.Second
)

func startScenario(ctx context.Context, r *run) error {
	for _, on := range []backEnd{onSQLite, onPostgres} {
		s, err := r.largeStores(ctx, on, 10*r.many)
		if err != nil {
			return err
		}
		if err := r.timeStart(ctx, s); err != nil {
			return fmt.Errorf("%s: %w", on, err)
		}
	}
	return nil
}

// timeStart starts a redirect process on PostgreSQL, and on SQLite the default, whose worker has read models to build.
func (r *run) timeStart(ctx context.Context, s *stores) (err error) {
	r = &run{bench: r.bench, name: r.name, dir: r.dir}
	defer func() { err = errors.Join(err, r.atEnd.run()) }()
	flags := []string{"--roles=redirect", "--clicks=off"}
	if s.backEnd == onSQLite {
		flags = nil
	}
	began := time.Now()
	p, err := r.serve(ctx, s, helper, flags...)
	if err != nil {
		return err
	}
	last := s.links - 1
	got, err := p.visit(ctx, codeOf(last))
	if err != nil {
		return err
	}
	took := time.Since(began)
	if got.status != http.StatusFound || got.location != destinationOf(last) {
		return fmt.Errorf("the newest link answered %d %q", got.status, got.location)
	}
	printCheck(took < startTarget, fmt.Sprint("under ", startTarget),
		"%s, %d events: ready, and the newest link served, after %.2f s", s.backEnd, s.links, took.Seconds())
	if s.backEnd == onSQLite {
		return nil
	}
	time.Sleep(afterStart)
	cpu, err := cpuTime(p.pid)
	fmt.Printf("%s: %.1f s of CPU by %s later\n", s.backEnd, cpu.Seconds(), afterStart)
	return err
}

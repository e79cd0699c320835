//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	rebuildTarget = 20_000
	// linear is the least share of its rate that a rebuild must keep at ten times the size.
	linear = 0.85
)

type readModel struct {
	name, projection string
	log              backEnd
}

type rebuilt struct {
	Events, Seconds float64
	cpu             time.Duration
}

func (r rebuilt) rate() float64 { return r.Events / r.Seconds }

func rebuildScenario(ctx context.Context, r *run) error {
	for _, model := range []readModel{
		{"resolution, Redis", "resolution", onPostgres},
		{"dashboard, PostgreSQL", "dashboard", onPostgres},
		{"dashboard, SQLite", "dashboard", onSQLite},
	} {
		var rates []float64
		for _, links := range []int{r.many / 10, r.many} {
			got, err := r.rebuild(ctx, model, links)
			if err != nil {
				return fmt.Errorf("%s: %w", model.name, err)
			}
			rates = append(rates, got.rate())
			printCheck(
				got.rate() >= rebuildTarget, fmt.Sprint(rebuildTarget),
				"%s: %.0f events in %.1f s, %.1f µs of CPU each: %.0f a second",
				model.name, got.Events, got.Seconds, got.cpu.Seconds()*1e6/got.Events, got.rate(),
			)
		}
		printCheck(
			rates[1]/rates[0] >= linear, fmt.Sprint(linear),
			"%s: %.2f of the rate at ten times the size",
			model.name, rates[1]/rates[0],
		)
	}
	return nil
}

func (r *run) rebuild(ctx context.Context, model readModel, links int) (got rebuilt, err error) {
	// A run of its own frees each target before the next is filled.
	r = &run{bench: r.bench, name: r.name, dir: r.dir}
	defer func() { err = errors.Join(err, r.atEnd.run()) }()
	s, err := r.largeStores(ctx, model.log, links)
	if err != nil {
		return got, err
	}
	if err := r.emptyTarget(ctx, model, s); err != nil {
		return got, err
	}
	c := command(ctx, r.cores.all, s.env, r.binary, "projections", "--json", "rebuild", model.projection)
	output, err := outputOf(c)
	if err != nil {
		return got, err
	}
	got.cpu = c.ProcessState.UserTime() + c.ProcessState.SystemTime()
	if err = json.Unmarshal(output, &got); err == nil && got.Events < float64(links) {
		err = fmt.Errorf("it applied %.0f events, of %d or more", got.Events, links)
	}
	return got, err
}

// emptyTarget gives the model an empty store, so that a figure does not depend on what ran before it.
func (r *run) emptyTarget(ctx context.Context, model readModel, s *stores) error {
	switch {
	case model.projection == "resolution":
		s.dir = filepath.Join(r.dir, "target")
		r.atEnd.add(func() error { return os.RemoveAll(s.dir) })
		return r.startRedis(ctx, s)
	case model.log == onPostgres:
		database, err := r.emptyDatabase(ctx, "dashboard")
		s.env = append(s.env, "LINKLEDGER_POSTGRES="+string(database))
		return err
	}
	var err error
	for _, ending := range []string{"", "-wal", "-shm"} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, "dashboard.db"+ending)))
	}
	return err
}

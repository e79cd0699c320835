//go:build linux

package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// scenarioLimit ends a scenario that would otherwise hang.
const scenarioLimit = 30 * time.Minute

// cleanUps are done last first.
type cleanUps []func() error

func (c *cleanUps) add(f func() error) { *c = append(*c, f) }

func (c *cleanUps) run() (err error) {
	for _, f := range slices.Backward(*c) {
		err = errors.Join(err, f())
	}
	*c = nil
	return err
}

// A bench is what the scenarios share.
type bench struct {
	options
	cores    cores
	postgres postgres
	adminKey string
	temp     string
	// seeded holds the large data, which outlives a scenario.
	seeded string
	atExit cleanUps
}

// A run is one scenario under way.
type run struct {
	*bench
	name string
	dir  string
	// helpers are the processes that must keep off the server's core.
	helpers []*process
	// loads counts the runs of wrk.
	loads int
	atEnd cleanUps
}

func (b *bench) prepare(ctx context.Context) (err error) {
	if err := checkTools(b.binary); err != nil {
		return err
	}
	if b.cores, err = findCores(); err != nil {
		return err
	}
	if b.temp, err = os.MkdirTemp("", "linkledger-bench-"); err != nil {
		return err
	}
	b.atExit.add(func() error { return os.RemoveAll(b.temp) })
	b.postgres = postgres(os.Getenv("LINKLEDGER_TEST_POSTGRES"))
	b.adminKey = rand.Text()
	b.seeded = b.temp
	if b.keep != "" {
		if b.seeded, err = filepath.Abs(b.keep); err != nil {
			return err
		}
	}
	if b.profiles != "" {
		if err := os.MkdirAll(b.profiles, 0o750); err != nil {
			return err
		}
	}
	return b.describe(ctx)
}

func (b *bench) measure(ctx context.Context, s scenario) (err error) {
	ctx, cancel := context.WithTimeout(ctx, scenarioLimit)
	defer cancel()
	r := &run{bench: b, name: s.name, dir: filepath.Join(b.temp, s.name)}
	if err := os.Mkdir(r.dir, 0o700); err != nil {
		return err
	}
	r.atEnd.add(func() error { return os.RemoveAll(r.dir) })
	defer func() { err = errors.Join(err, r.atEnd.run()) }()
	return s.measure(ctx, r)
}

// part gives a run with stores of its own and a copy of the settings, which ends with this one.
func (r *run) part(name string) (*run, error) {
	settings := *r.bench
	own := &run{bench: &settings, name: r.name, dir: filepath.Join(r.dir, name)}
	r.atEnd.add(own.atEnd.run)
	return own, os.Mkdir(own.dir, 0o700)
}

// await asks until the answer is yes, or an error.
func await(ctx context.Context, what string, limit, every time.Duration, done func() (bool, error)) error {
	deadline := time.Now().Add(limit)
	for {
		if yes, err := done(); err != nil {
			return fmt.Errorf("waiting until %s: %w", what, err)
		} else if yes {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up after %s of waiting until %s", limit, what)
		}
		select {
		case <-time.After(every):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

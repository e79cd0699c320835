//go:build linux

package main

import (
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

//go:embed load.lua
var loadScript string

const (
	// missingStride separates the seeded codes, and the unknown ones of each round, from each other.
	missingStride = 100_000_000
	creators      = 16
)

// A loadKind is one of load.lua's.
type loadKind string

const (
	zipf        loadKind = "zipf"
	manyAgents  loadKind = "agents"
	mixed       loadKind = "mixed"
	missing     loadKind = "missing"
	create      loadKind = "create"
	createKeyed loadKind = "keyed"
)

// A load is what wrk sends.
type load struct {
	kind  loadKind
	links int
	// first is the number of the first link, as codeOf counts them.
	first int
	// headers are lines that each visit has besides the usual ones. A Host among them replaces the server's address.
	headers []string
	// apiPercent is how many of a mixed load's requests read a link through the API.
	apiPercent int
}

func (l load) creates() bool { return l.kind == create || l.kind == createKeyed }

// status is what every answer must be.
func (l load) status() int {
	if l.creates() {
		return http.StatusCreated
	} else if l.kind == missing {
		return http.StatusNotFound
	}
	return http.StatusFound
}

// A result is what a load's client saw.
type result struct {
	requests          float64
	elapsed, p50, p99 time.Duration
}

// wrk prepares a load. No two of a scenario send the same random requests.
func (r *run) wrk(ctx context.Context, url string, l load, seconds int) (*exec.Cmd, error) {
	r.loads++
	script := filepath.Join(r.dir, fmt.Sprint(r.loads, ".lua"))
	on, connections, first := r.cores.rest, visitors, l.first
	if l.creates() {
		on, connections = r.cores.all, creators
	} else if l.kind == missing {
		first = r.loads * missingStride
	}
	env := []string{
		"BENCH_KEY=" + r.adminKey, fmt.Sprint("BENCH_SEED=", r.loads), fmt.Sprint("BENCH_API_PERCENT=", l.apiPercent),
	}
	args := []string{"wrk", "-t1", fmt.Sprint("-c", connections), fmt.Sprint("-d", seconds), "--timeout", "10s"}
	for _, header := range l.headers {
		args = append(args, "-H", header)
	}
	args = append(args,
		"-s", script, url,
		"--", string(l.kind), fmt.Sprint(l.links), fmt.Sprint(codeNumber(first)), fmt.Sprint(uint64(codeStep)), browser,
	)
	return command(ctx, on, env, args...), os.WriteFile(script, []byte(loadScript), 0o600)
}

func (r *run) apply(ctx context.Context, url string, l load, seconds int) (result, error) {
	wrk, err := r.wrk(ctx, url, l, seconds)
	if err != nil {
		return result{}, err
	}
	output, err := outputOf(wrk)
	if err != nil {
		return result{}, err
	}
	return l.parse(string(output))
}

func (l load) parse(output string) (result, error) {
	line, err := field(output, "result")
	if err != nil {
		return result{}, fmt.Errorf("wrk: %w in: %s", err, output)
	}
	var requests, refused, broken, wantRefused float64
	var elapsed, p50, p99 int64
	if _, err := fmt.Sscan(line, &requests, &elapsed, &p50, &p99, &refused, &broken); err != nil {
		return result{}, fmt.Errorf("read wrk's result: %w", err)
	}
	if l.status() >= http.StatusBadRequest {
		wantRefused = requests
	}
	if requests == 0 || refused != wantRefused || broken > 0 {
		return result{}, fmt.Errorf(
			"wanted only %d, but of %.0f answers %.0f were 400 or over, and %.0f requests failed or timed out",
			l.status(), requests, refused, broken,
		)
	}
	return result{requests, micros(elapsed), micros(p50), micros(p99)}, nil
}

func micros(count int64) time.Duration { return time.Duration(count) * time.Microsecond }

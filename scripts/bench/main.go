//go:build linux

// Bench measures linkledger beside nginx, bare fasthttp and pgbench, on loopback. `make bench` runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// few is the number of links in the ordinary scenarios.
const few = 10_000

type options struct {
	binary, earlier, only, profiles, keep, bare string
	rounds, seconds, many, large                int
}

type scenario struct {
	name, about string
	measure     func(context.Context, *run) error
}

func scenarios() []scenario {
	return []scenario{
		{"redirect", "--roles redirect on the full stack; ratios are by CPU per request", redirectScenario},
		{"behaviour", "targets and a second short domain; ratios are by CPU per request", behaviourScenario},
		{"guessing", "plain links while passwords are guessed; the ratio is by rate", guessingScenario},
		{"earlier", "plain links on -binary and on -earlier; the ratio is by CPU per request", earlierScenario},
		{"embedded", "every role on one core; the ratio is by CPU, with storing the last clicks", embeddedScenario},
		{"connections", "the same, with a new connection for each request", connectionsScenario},
		{"agents", "the same, with 10,000 user agents", agentsScenario},
		{"mixed", "the same behind nginx, with API calls on its connections; ratios are by CPU", mixedScenario},
		{"start", "a new process on ten times -many events, nothing pinned", startScenario},
		{"million", "a warm redirect process with many links; the ratio is by rate", millionScenario},
		{"missing", "codes that do not exist, while links are created elsewhere", missingScenario},
		{"creates", "16 clients, nothing pinned; ratios are by rate, and CPU leaves out PostgreSQL's", createsScenario},
		{"sealed", "with and without encryption at rest; ratios are by CPU, leaving out the stores'", sealedScenario},
		{"block", "from a block's answer to 451 on two redirect processes that share a core", blockScenario},
		{"rebuild", "projections rebuild, into empty stores, nothing pinned", rebuildScenario},
		{"search", "lists and log searches at two sizes, nothing pinned; ratios are by median time", searchScenario},
		{"teams", "first pages among many links, for a member of 50 teams, nothing pinned", teamsScenario},
		{"sweep", "a sweep of every link at two sizes, nothing pinned; ratios are by time per link", sweepScenario},
		{"failover", "scripts/services --ha, losing each primary under a light load, nothing pinned", failoverScenario},
	}
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "./linkledger", "the program to measure")
	flag.StringVar(&o.earlier, "earlier", "", "an earlier build of the program, for the scenario of that name")
	flag.StringVar(&o.only, "only", "", "scenarios, joined by commas: "+strings.Join(scenarioNames(), ", "))
	flag.IntVar(&o.rounds, "rounds", 10, "rounds to take the median of")
	flag.IntVar(&o.seconds, "seconds", 3, "length of a round")
	flag.IntVar(&o.many, "many", 1_000_000, "links in the large scenarios")
	flag.IntVar(&o.large, "large", 200_000, "links in the scenario earlier, and at most in search and sweep")
	flag.StringVar(&o.profiles, "profiles", "", "folder for CPU profiles, taken in an extra round")
	flag.StringVar(&o.keep, "keep", "", "folder that keeps the large seeded data between runs")
	flag.StringVar(&o.bare, "bare", "", "only be the bare baseline, on this address")
	flag.Parse()

	var err error
	if o.bare != "" {
		err = serveBare(o.bare)
	} else {
		err = measureAll(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func scenarioNames() (names []string) {
	for _, s := range scenarios() {
		names = append(names, s.name)
	}
	return names
}

func (o options) chosen() ([]scenario, error) {
	if o.rounds < 1 || o.seconds < 1 || o.many < 10 || o.many >= missingStride || flag.NArg() > 0 {
		return nil, fmt.Errorf(
			"-rounds and -seconds must be 1 or more, -many from 10 to under %d, and there are only flags",
			missingStride,
		)
	}
	if o.large < 1000 {
		return nil, errors.New("-large must be 1000 or more")
	}
	if o.only == "" {
		return scenarios(), nil
	}
	names := strings.Split(o.only, ",")
	for _, name := range names {
		if !slices.Contains(scenarioNames(), name) {
			return nil, fmt.Errorf("there is no scenario %q; there is: %s", name, strings.Join(scenarioNames(), ", "))
		}
	}
	return slices.DeleteFunc(scenarios(), func(s scenario) bool { return !slices.Contains(names, s.name) }), nil
}

// measureAll fails if a scenario could not be measured. A missed target is a figure like any other.
func measureAll(o options) (err error) {
	ctx, stop := signal.NotifyContext(
		context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE,
	)
	defer stop()
	chosen, err := o.chosen()
	if err != nil {
		return err
	}
	b := &bench{options: o}
	defer func() { err = errors.Join(err, b.atExit.run()) }()
	if err := b.prepare(ctx); err != nil {
		return err
	}
	var failed []string
	for _, s := range chosen {
		fmt.Printf("\n== %s: %s\n", s.name, s.about)
		began := time.Now()
		err := b.measure(ctx, s)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		} else if err != nil {
			fmt.Println("ERROR:", err)
			failed = append(failed, s.name)
		}
		fmt.Printf("(took %s)\n", time.Since(began).Round(time.Second))
	}
	if failed != nil {
		return fmt.Errorf("could not measure: %s", strings.Join(failed, ", "))
	}
	return nil
}

package simulation

import (
	"flag"
	"testing"
	"testing/synctest"

	"linkledger/readmodels/resolution"
)

// manySeeds are enough to be sure of meeting what one seed may miss.
const manySeeds = 20

var (
	seedCount = flag.Uint64("simulation.seeds", 4, "how many seeds to run")
	firstSeed = flag.Uint64("simulation.first", 1, "the first seed")
)

// simulate runs one seed on a clock of its own, and judges it.
func simulate(t *testing.T, seed uint64, broken defect) (verdict *judge) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(seed, broken)
		w.run(t.Context())
		var err error
		if verdict, err = judgeRun(w); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	})
	return verdict
}

func TestEveryPromiseIsKeptUnderFaults(t *testing.T) {
	totals := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		verdict := simulate(t, seed, noDefect)
		if len(verdict.findings) > 0 {
			t.Error(verdict.report())
		}
		for what, count := range verdict.journal.counts {
			totals[what] += count
		}
	}
	for _, what := range []string{
		linksFrom(resolution.FromStandby), "answers lost", "retries", "witnesses of a lost event", "links repaired",
	} {
		if *seedCount >= manySeeds && totals[what] == 0 {
			t.Errorf("%s: no seed has any %q", tooLittleWork, what)
		}
	}
	t.Logf("%d seeds from %d:\n%s", *seedCount, *firstSeed, formatCounts(totals))
}

//go:build linux

package e2e

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

var (
	chaosFor = flag.Duration("chaos.for", time.Minute,
		"how long TestChaos goes on, for each profile; every fault occurs once, however short it is")
	chaosSeed    = flag.Uint64("chaos.seed", 1, "the seed of its faults and requests; 0 picks one at random")
	chaosProfile = flag.String("chaos.profile", "postgres", "postgres, adapter, ha, embedded or all")
	chaosFaults  = flag.String("chaos.faults", "", "the faults to use, with commas between (default: all)")
	chaosTmpfs   = flag.Bool("chaos.tmpfs", true,
		"fill a tmpfs if one can be mounted; otherwise the size of files is limited")
)

const (
	chaosBudget = time.Second
	// faultTime is long enough to outlast the budget of what was cached, and the time-out of a visit.
	faultTime = 2500 * time.Millisecond
)

// It does not run in parallel, since its floods and restarts would starve other tests.
func TestChaos(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a minute, which -short leaves out")
	}
	seed := *chaosSeed
	if seed == 0 {
		seed = rand.Uint64()
	}
	profiles := []string{*chaosProfile}
	if *chaosProfile == "all" {
		profiles = []string{"postgres", "adapter", "ha", "embedded"}
	}
	for _, profile := range profiles {
		t.Run(profile, func(t *testing.T) {
			t.Logf("-chaos.profile=%s -chaos.seed=%d -chaos.for=%s", profile, seed, *chaosFor)
			startRig(t, profile).runChaos(seed)
		})
	}
}

func (r *rig) runChaos(seed uint64) {
	front, back := r.chosenFaults()
	guarded := startGuardedLoad(r, seed)
	defer guarded.judge.report(r.t) // Also if the run ends early.
	defer guarded.stop()
	r.load = startLoad(r, seed)
	defer r.load.stop()
	// The first reads the log itself, and the second finds its events through the dashboard.
	followers := []*follower{startFollower(r, ""), startFollower(r, "me")}
	for _, f := range followers {
		defer f.stop()
	}
	r.load.awaitProgress()
	r.noteLevels()
	putBack := r.snapshotLog()

	random, began := rand.New(rand.NewPCG(seed, 0)), time.Now()
	for round := 0; round == 0 || time.Since(began) < *chaosFor; round++ {
		for _, step := range pairUp(random, front, back) {
			if round > 0 && time.Since(began) >= *chaosFor {
				break
			}
			r.suffer(step, time.Since(began))
		}
	}
	r.load.awaitEnoughWork()
	if r.ha != nil {
		testlog.Eventually(r.t, "the far redirect process has read its standby", func() bool {
			return r.redirectNodes[0].metric(`visit_duration_seconds_count{source="replica"}`) > 0
		})
	}
	guarded.awaitEnoughWork()
	r.load.stop()
	guarded.stop()
	r.t.Logf("on two short domains, the clients saw %s", guarded.judge.seen)

	r.expectQuietClicksToBeExact()
	r.reconcile(0, nil)
	links := slices.DeleteFunc(r.linksWithClicks(), func(l link) bool { return l.Title == guardedTitle })
	histories := r.histories(links)
	judge(r.t, r.load.journal, histories, links)
	r.expectRebuildsToChangeNothing()
	r.expectLevels()
	for _, n := range r.nodes {
		r.t.Logf("%s began with %+v, and ends with %+v", n.name, n.usual, n.level())
	}
	r.t.Logf("after %s: %s", time.Since(began).Round(time.Second), r.load.journal)
	if *chaosFaults == "" && (r.load.journal.failed("command") == 0 || r.load.journal.failed("visit") == 0) {
		r.t.Error("the clients never noticed the faults")
	}
	for _, f := range followers {
		f.expectTheServersLinks(0)
	}
	r.expectARewindToMisleadNobody(putBack, histories, seed)
	for _, f := range followers {
		f.expectTheServersLinks(1)
	}
	guarded.expectARecoveryToExposeNothing()
}

func (r *rig) chosenFaults() (front, back []fault) {
	front, back = r.frontFaults(), r.backFaults()
	if *chaosFaults == "" {
		return front, back
	}
	wanted, known := strings.Split(*chaosFaults, ","), namesOf(slices.Concat(front, back))
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			r.t.Fatalf("this profile has no fault %q, only %s", name, strings.Join(known, ", "))
		}
	}
	unwanted := func(f fault) bool { return !slices.Contains(wanted, f.name) }
	return slices.DeleteFunc(front, unwanted), slices.DeleteFunc(back, unwanted)
}

// pairUp orders one round, in which each step has at most one fault from each list.
func pairUp(random *rand.Rand, lists ...[]fault) (steps [][]fault) {
	for _, faults := range lists {
		for step, i := range random.Perm(len(faults)) {
			if step == len(steps) {
				steps = append(steps, nil)
			}
			steps[step] = append(steps[step], faults[i])
		}
	}
	return steps
}

// suffer holds some faults for a while, mends them, and waits for the product to recover by itself.
func (r *rig) suffer(faults []fault, at time.Duration) {
	began, commands, visits := time.Now(), r.load.journal.failed("command"), r.load.journal.failed("visit")
	defer func() {
		r.t.Logf("%5.1fs %s: %d commands and %d visits failed", at.Seconds(), strings.Join(namesOf(faults), " + "),
			r.load.journal.failed("command")-commands, r.load.journal.failed("visit")-visits)
	}()
	var mends []func()
	for _, f := range slices.Backward(faults) {
		mends = append(mends, f.inject())
	}
	// Ticks are counted too, so that a machine which stalls cannot sleep through a fault.
	ticks := r.load.ticks.Load()
	testlog.Eventually(r.t, "the faults have been felt", func() bool {
		return time.Since(began) > faultTime && r.load.ticks.Load() > ticks+ticksPerFault
	})
	for _, mend := range mends {
		mend()
	}
	r.restartKilled()
	r.load.awaitProgress()
	r.expectLevels() // Now, since the next kill would hide a leak.
}

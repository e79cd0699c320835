package simulation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"linkledger/domain"
)

// An injector does harm to a world.
type injector struct {
	*world
	dice *dice
	// over ends when the last fault so far does.
	over period
}

// A fault strikes one target, lasts until a time if it lasts at all, and names its target.
type fault struct {
	name   string
	strike func(in *injector, until time.Time) (target string)
}

func faults() []fault {
	return []fault{
		{"pause", onNetwork(func(n *network) *period { return &n.paused })},
		{"partition", onNetwork(func(n *network) *period { return &n.partitioned })},
		{"cut from the log", onNetwork(func(n *network) *period { return &n.cutFromLog })},
		{"slow network", onNetwork(func(n *network) *period { return &n.slow })},
		{"lossy network", onNetwork(func(n *network) *period { return &n.lossy })},
		{"lost hints", onNetwork(func(n *network) *period { return &n.hintsLost })},
		{"restart", (*injector).restart},
		{"fail-over that loses nothing", (*injector).failOver},
		{"stalled standby", (*injector).stallStandby},
		{"frozen dashboard", (*injector).freezeDashboard},
		{"frozen shard", onShardOfRedis(freeze)},
		{"flushed shard", onShardOfRedis(flush)},
		{"evicted records", onShardOfRedis(evictRecords)},
		{"evicted bookmark", onShardOfRedis(evictBookmark)},
		{"promoted replica of a shard", onShardOfRedis(promoteReplica)},
	}
}

// injectFaults strikes with every fault once and with a few again, in any order and overlapping. In three runs of four
// the log is also rewound. It returns when all are over.
func injectFaults(ctx context.Context, w *world) {
	in := &injector{world: w, dice: newDice(w.seed, "faults")}
	plan := faults()
	for range 5 {
		plan = append(plan, pick(in.dice, faults()))
	}
	shuffle(in.dice, plan)
	rewindAfter := in.dice.below(len(plan))

	w.faulty.Store(true)
	for i, next := range plan {
		in.inject(next)
		time.Sleep(in.dice.between(0, 2*time.Second))
		if i == rewindAfter && w.rewinds() {
			in.rewindAndRecover(ctx)
		}
	}
	in.over.waitOut()
	w.faulty.Store(false)
}

func (w *world) rewinds() bool { return w.seed%4 != 0 }

// inject makes half of the faults last longer than the budget.
func (in *injector) inject(f fault) {
	length := in.dice.between(100*time.Millisecond, budget)
	if in.dice.oneIn(2) {
		length = in.dice.between(budget, 2*budget)
	}
	until := time.Now().Add(length)
	in.over.extendTo(until)
	target := f.strike(in, until)
	in.journal.count("fault: " + f.name)
	in.journal.note("%s: %s, for up to %s", f.name, target, length.Round(time.Millisecond))
}

func onNetwork(periodOf func(*network) *period) func(*injector, time.Time) string {
	return func(in *injector, until time.Time) string {
		m := pick(in.dice, in.machines)
		periodOf(&m.network).extendTo(until)
		return m.name
	}
}

func (in *injector) restart(time.Time) string {
	m := pick(in.dice, in.machines)
	m.kill()
	return m.name
}

// outage gives the end of a fail-over that begins now. The guard relies on none being quicker than trustFor.
func (in *injector) outage() time.Time {
	back := time.Now().Add(in.dice.between(trustFor, 3*trustFor))
	in.over.extendTo(back)
	return back
}

func (in *injector) failOver(time.Time) string {
	in.primary.failOver(in.outage())
	return "the primary"
}

func (in *injector) stallStandby(until time.Time) string {
	in.standby.stalled.extendTo(until)
	return "the standby"
}

func (in *injector) freezeDashboard(until time.Time) string {
	freeze(in.dashboard.shards[0], in.dice, until)
	return "the dashboard"
}

func onShardOfRedis(harm func(*shard, *dice, time.Time)) func(*injector, time.Time) string {
	return func(in *injector, until time.Time) string {
		index := in.dice.below(len(in.redis.shards))
		harm(in.redis.shards[index], newDice(in.seed, until.String()), until)
		return fmt.Sprint("shard ", index)
	}
}

func freeze(s *shard, _ *dice, until time.Time) { s.frozen.extendTo(until) }

func flush(s *shard, _ *dice, _ time.Time) {
	s.use(func(data *shardData) { *data = shardData{epochs: map[domain.Epoch]*links{}} })
}

func evictRecords(s *shard, d *dice, _ time.Time) {
	s.use(func(data *shardData) {
		for _, held := range data.epochs {
			for _, code := range slices.Sorted(maps.Keys(held.records)) {
				if d.oneIn(2) {
					delete(held.records, code)
				}
			}
		}
	})
}

// evictBookmark takes the watermark too, as they are in one key.
func evictBookmark(s *shard, _ *dice, _ time.Time) {
	s.use(func(data *shardData) {
		for _, held := range data.epochs {
			*held = links{records: held.records}
		}
	})
}

// promoteReplica stops a replica now, and later puts it in the shard's place.
func promoteReplica(s *shard, _ *dice, at time.Time) {
	replica := s.snapshot()
	time.AfterFunc(time.Until(at), func() {
		s.use(func(data *shardData) { *data = replica })
	})
}

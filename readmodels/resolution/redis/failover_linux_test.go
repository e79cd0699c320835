package redis

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
)

// runOnReplicated runs the common tests, and then those of a fail-over. It gives a function that empties the servers
// for one more test.
func runOnReplicated(t *testing.T, servers *services.ReplicatedRedis) (run func(string, func(*testing.T, fixture))) {
	t.Helper()
	run = func(name string, test func(*testing.T, fixture)) {
		for _, primary := range servers.Primaries() {
			primary.Do("FLUSHALL")
		}
		t.Run(name, func(t *testing.T) { test(t, setUp(t, servers.Client, servers.Keys)) })
	}
	for name, test := range everywhere {
		run(name, test)
	}
	run("a promoted replica that lacks a block claims no time", func(t *testing.T, f fixture) {
		testAPromotedReplicaThatLacksABlock(t, f, servers)
	})
	servers.Restore()
	run("a frozen primary comes back without a block", func(t *testing.T, f fixture) {
		testAFrozenPrimaryThatComesBack(t, f, servers)
	})
	return run
}

func TestSentinel(t *testing.T) {
	t.Parallel()
	run := runOnReplicated(t, &services.StartRedisSentinel(t).ReplicatedRedis)
	run("the keys are those of one server", func(t *testing.T, f fixture) {
		f.project()
		if keys := f.keys("linkledger:{epoch}:links1:first:menu"); len(keys) != 1 {
			t.Errorf("Redis holds %v", f.keys("*"))
		}
	})
}

func TestCluster(t *testing.T) {
	t.Parallel()
	cluster := services.StartRedisCluster(t)
	cluster.Key = New(cluster.Client, "epoch", nil, nil).shardOf("menu").key
	run := runOnReplicated(t, &cluster.ReplicatedRedis)
	run("records are on every node", func(t *testing.T, f fixture) {
		f.createMany(60)
		f.project()
		for _, primary := range cluster.Primaries() {
			if records := primary.Keys("*:first:*"); len(records) < 10 {
				t.Errorf("a node holds only %v", records)
			}
		}
	})
	run("an empty shard holds back no other", testAnEmptyShardHoldsBackNoOther)
	run("a half-moved shard is not used", func(t *testing.T, f fixture) { testAHalfMovedShard(t, f, cluster) })
}

// awaitShards waits until the client has found the servers that have the shards now.
func (f fixture) awaitShards() {
	f.t.Helper()
	testlog.Eventually(f.t, "every shard answers", func() bool {
		ctx, cancel := context.WithTimeout(f.t.Context(), 250*time.Millisecond)
		defer cancel()
		_, err := f.Progress(ctx)
		return err == nil
	})
}

func (f fixture) catchUp(view *View) error {
	return projections.NewRunner(f.log, view, time.Second, slog.New(slog.DiscardHandler)).CatchUp(f.t.Context())
}

// inAnotherShard gives one of some codes that is not in menu's shard.
func (f fixture) inAnotherShard(codes []domain.Code) domain.Code {
	return codes[slices.IndexFunc(codes, func(code domain.Code) bool { return !f.shardOf("menu").holds(code) })]
}

func (f fixture) expectBlocked(code domain.Code) {
	f.t.Helper()
	found, err := f.Lookup(f.t.Context(), code)
	f.check(err)
	if found.Link == nil || len(found.Link.Blocks) != 1 || found.AsOf.IsZero() {
		f.t.Errorf("%s is %+v as of %v, want it blocked and current", code, found.Link, found.AsOf)
	}
}

func testAPromotedReplicaThatLacksABlock(t *testing.T, f fixture, servers *services.ReplicatedRedis) {
	f.project()
	justRead := f.readStore("menu")
	justRead.AsOf = time.Now()
	f.check(f.Offer(t.Context(), justRead))
	servers.KillPrimaryAndLose(func() {
		f.log.Write("menu", testlog.Blocked())
		f.project()
		f.expect(1, 2, true)
	})
	f.awaitShards()
	// The watermark is seconds old, but it was read from another server's clock.
	f.expect(0, 1, false)
	// A worker that had applied the block cannot vouch for the server that lacks it.
	f.check(f.MarkCurrent(t.Context(), f.log.All(eventstore.Position{})[1].Bookmark(), time.Now()))
	f.expect(0, 1, false)
	f.project()
	f.expect(1, 2, true)
}

func testAFrozenPrimaryThatComesBack(t *testing.T, f fixture, servers *services.ReplicatedRedis) {
	f.project()
	servers.AwaitReplication()
	old := f.shardOf("menu")
	old.client = servers.Primary().Client
	servers.FreezePrimary()
	f.awaitShards()
	beforeBlock := time.Now()
	f.log.Write("menu", testlog.Blocked())
	f.project()
	servers.Thaw()
	// A process that has not heard of the promotion may be refused, or be given the open link with its true age.
	stale, err := old.lookup(t.Context(), "menu")
	if err == nil && stale.Link != nil && len(stale.Link.Blocks) == 0 && stale.AsOf.After(beforeBlock) {
		t.Errorf("the old primary has the open link as of %v, after the block at %v", stale.AsOf, beforeBlock)
	}
	f.expect(1, 2, true)
	servers.Restore()
	f.awaitShards()
	f.expectBlocked("menu")
}

func testAnEmptyShardHoldsBackNoOther(t *testing.T, f fixture) {
	other := f.inAnotherShard(f.createMany(5))
	f.project()
	f.evict("*:menu")
	f.evict(f.shardOf("menu").key)
	f.log.Write("menu", testlog.Blocked())
	f.log.Write(other, testlog.Blocked())
	f.check(f.catchUp(f.FromFastest()))
	f.expectBlocked(other)
	if at := f.bookmark(); at != (eventstore.Bookmark{}) {
		t.Errorf("the model is said to be at %v, though a shard is empty", at)
	}
	f.check(f.catchUp(f.FromSlowest()))
	f.expect(1, 8, true)
}

func testAHalfMovedShard(t *testing.T, f fixture, cluster *services.RedisCluster) {
	other := f.inAnotherShard(f.createMany(5))
	f.project()
	_, midScan, err := f.Inspect(t.Context(), "", 1000)
	f.check(err)

	// The new owner has the bookmark, and the old one still has the open link.
	move := cluster.BeginMove(cluster.Slot(cluster.Key))
	move.MoveKeys(cluster.Key)
	f.log.Write("menu", testlog.Blocked())
	f.log.Write(other, testlog.Blocked())
	if f.catchUp(f.FromSlowest()) == nil {
		t.Error("the follower reported nothing of the shard that it left out")
	}
	if found, err := f.Lookup(t.Context(), "menu"); found.Link != nil || err != nil {
		t.Errorf("the moving shard gave %+v, %v", found.Link, err)
	}
	f.expectBlocked(other)
	if marks, err := ReadMarks(t.Context(), f.client, []domain.Epoch{"epoch"}); len(marks) != 1 || err != nil {
		t.Errorf("the other shards' marks are %v, %v", marks, err)
	}
	if f.Scrub(t.Context(), map[domain.Code]domain.Erasure{"menu": {At: time.Now()}}) == nil {
		t.Error("a scrub passed for complete while keys were moving")
	}

	move.Finish()
	testlog.Eventually(t, "the shard is used again", func() bool { return !f.outages.Paused(f.shardOf("menu").index) })
	f.expect(0, 6, false)
	f.check(f.catchUp(f.FromSlowest()))
	f.expect(1, 8, true)
	if _, _, err := f.Inspect(t.Context(), midScan, 1000); !errors.Is(err, errScanDisturbed) {
		t.Errorf("a scan that began before the move gave %v", err)
	}
}

package services

import (
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"linkledger/internal/testing/testlog"
)

const (
	clusterPrimaries = 3
	clusterSlots     = 16384
)

// A RedisCluster is three primaries, each with a replica, of one test's own.
type RedisCluster struct {
	ReplicatedRedis
	// Key chooses the primary that faults strike: the one with its slot. At first it is the key of the label.
	Key string
}

// StartRedisCluster starts an empty cluster, and stops it when the test ends.
func StartRedisCluster(t testing.TB) *RedisCluster {
	t.Helper()
	c := &RedisCluster{ReplicatedRedis: ReplicatedRedis{t: t, partner: map[*Redis]*Redis{}}}
	c.Key = "linkledger:served-log"
	c.primary = func() *Redis { return c.owner(c.Slot(c.Key)) }
	c.ready = c.isWhole
	var busPorts []string
	args := func() []string {
		_, busPort, _ := net.SplitHostPort(FreeAddress(t))
		busPorts = append(busPorts, busPort)
		return []string{
			"--cluster-enabled", "yes", "--cluster-port", busPort, "--cluster-node-timeout", failureMillis,
			"--cluster-require-full-coverage", "no", "--cluster-replica-validity-factor", "0",
			"--cluster-allow-replica-migration", "no",
		}
	}
	for i := range clusterPrimaries {
		primary, _ := c.addPair(args)
		primary.Do("CLUSTER", "ADDSLOTSRANGE", i*clusterSlots/clusterPrimaries, (i+1)*clusterSlots/clusterPrimaries-1)
	}
	for i, server := range c.servers {
		server.Do("CLUSTER", "SET-CONFIG-EPOCH", i+1)
		for j, earlier := range c.servers[:i] {
			host, port := earlier.hostAndPort()
			server.Do("CLUSTER", "MEET", host, port, busPorts[j])
		}
	}
	for pair := range slices.Chunk(c.servers, 2) {
		testlog.Eventually(t, "a replica knows its primary", func() bool {
			return pair[1].admin.ClusterReplicate(t.Context(), pair[0].nodeID()).Err() == nil
		})
	}
	c.open("redis+cluster", c.servers, "")
	return c
}

// Slot gives the slot of a key.
func (c *RedisCluster) Slot(key string) int {
	c.t.Helper()
	slot, err := c.up(c.servers)[0].admin.ClusterKeySlot(c.t.Context(), key).Result()
	check(c.t, err)
	return int(slot)
}

// owner gives the primary of a slot, or nil unless every node that is up names the same one and takes commands.
func (c *RedisCluster) owner(slot int) *Redis {
	return c.agreed(c.servers, func(node *Redis) string {
		if !strings.Contains(node.admin.ClusterInfo(c.t.Context()).Val(), "cluster_state:ok") {
			return ""
		}
		//nolint:staticcheck // Unlike CLUSTER SHARDS, it names one owner for a slot even just after a promotion.
		for _, slots := range node.admin.ClusterSlots(c.t.Context()).Val() {
			if slots.Start <= slot && slot <= slots.End {
				return slots.Nodes[0].Addr
			}
		}
		return ""
	})
}

// isWhole reports whether every node knows of every replica, and suspects no node of having failed.
func (c *RedisCluster) isWhole() bool {
	for _, node := range c.servers {
		known := node.admin.ClusterNodes(c.t.Context()).Val()
		if strings.Count(known, "slave") != clusterPrimaries || strings.Contains(known, "fail") {
			return false
		}
	}
	return c.primary() != nil
}

// MoveSlots moves each slot that holds any of our keys to another primary, one slot after another.
func (c *RedisCluster) MoveSlots() {
	c.t.Helper()
	var slots []int
	for _, key := range c.Keys("linkledger:*") {
		slots = append(slots, c.Slot(key))
	}
	slices.Sort(slots)
	for _, slot := range slices.Compact(slots) {
		c.BeginMove(slot).Finish()
	}
}

// A SlotMove is a slot on its way to another primary, by the steps that redis-cli --cluster reshard takes.
type SlotMove struct {
	cluster  *RedisCluster
	slot     int
	from, to *Redis
}

// BeginMove marks a slot as migrating, and moves none of its keys yet.
func (c *RedisCluster) BeginMove(slot int) SlotMove {
	c.t.Helper()
	move := SlotMove{cluster: c, slot: slot}
	testlog.Eventually(c.t, "the slot has an owner", func() bool {
		move.from = c.owner(slot)
		return move.from != nil
	})
	primaries := c.Primaries()
	move.to = primaries[(slices.Index(primaries, move.from)+1)%len(primaries)]
	move.to.Do("CLUSTER", "SETSLOT", slot, "IMPORTING", move.from.nodeID())
	move.from.Do("CLUSTER", "SETSLOT", slot, "MIGRATING", move.to.nodeID())
	return move
}

// MoveKeys moves some of the slot's keys, in place of any that the new owner has.
func (m SlotMove) MoveKeys(keys ...string) {
	m.cluster.t.Helper()
	host, port := m.to.hostAndPort()
	command := []any{"MIGRATE", host, port, "", 0, 30_000, "REPLACE", "KEYS"}
	for _, key := range keys {
		command = append(command, key)
	}
	m.from.Do(command...)
}

// Finish moves the keys that are left, and waits until every node knows the new owner.
func (m SlotMove) Finish() {
	t := m.cluster.t
	t.Helper()
	for {
		keys, err := m.from.admin.ClusterGetKeysInSlot(t.Context(), m.slot, 100).Result()
		check(t, err)
		if len(keys) == 0 {
			break
		}
		m.MoveKeys(keys...)
	}
	id := m.to.nodeID()
	m.to.Do("CLUSTER", "SETSLOT", m.slot, "NODE", id)
	for _, primary := range m.cluster.Primaries() {
		primary.Do("CLUSTER", "SETSLOT", m.slot, "NODE", id)
	}
	testlog.Eventually(t, "the slot has moved", func() bool { return m.cluster.owner(m.slot) == m.to })
}

func (r *Redis) nodeID() string {
	r.t.Helper()
	id := redis.NewStringCmd(r.t.Context(), "CLUSTER", "MYID")
	check(r.t, r.admin.Process(r.t.Context(), id))
	return id.Val()
}

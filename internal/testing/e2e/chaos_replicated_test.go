//go:build linux

package e2e

import (
	"slices"
	"time"

	"linkledger/internal/testing/services"
)

// replicated holds the servers of the highly available profile.
type replicated struct {
	postgres *services.PostgresCluster
	// model is --redis, and stream is --click-stream.
	model  *services.RedisCluster
	stream *services.RedisSentinel
	// near is the server that the first redirect process reads as its standby. A fail-over may make it the primary.
	near *services.PostgresServer
}

// startReplicated puts the first redirect process far away: it has a standby, and no Redis for links.
func (r *rig) startReplicated() {
	ha := &replicated{
		postgres: services.StartPostgresCluster(r.t, 2, services.Synchronous),
		model:    services.StartRedisCluster(r.t),
		stream:   services.StartRedisSentinel(r.t),
	}
	ha.near = ha.postgres.Servers[2]
	r.ha = ha
	r.stack = &stack{clickhouse: services.StartClickHouse(r.t)}
	r.snapshotLog = snapshotOfPostgres(r.t, ha.postgres.URL+"?target_session_attrs=primary")
	storeURL, cutStore := ha.postgres.Link()
	farURL, cutFar := ha.postgres.Link()
	r.cutStore = both(cutStore, cutFar)
	r.cutOffFirst = cutFar
	r.machine = r.with("LINKLEDGER_EVENT_STORE="+storeURL, "LINKLEDGER_POSTGRES="+ha.postgres.URL,
		"LINKLEDGER_REDIS="+ha.model.URL, "LINKLEDGER_CLICK_STREAM="+ha.stream.URL,
		"LINKLEDGER_CLICKHOUSE="+r.clickhouse.URL)
	r.addRoles("--event-store="+farURL, "--event-store-replica="+ha.near.URL, "--redis=")
}

// both joins two faults into one.
func both(first, second func() (mend func())) func() (mend func()) {
	return func() func() {
		mendFirst, mendSecond := first(), second()
		return func() {
			mendFirst()
			mendSecond()
		}
	}
}

func (r *rig) replicatedFrontFaults() []fault {
	far := r.redirectNodes[0]
	return []fault{
		r.apiNode.killing(),
		far.killing(),
		{"isolate-" + far.name, r.isolate},
		{"kill-primary", r.ha.killPrimary},
		{"freeze-primary", r.ha.freezePrimary},
		{"kill-standby", r.ha.killStandby},
		{"freeze-standby", func() func() { return r.ha.standby().Pause() }},
		{"delay-standby", r.ha.delayStandby},
		{"delay-standby-and-restart", both(r.ha.delayStandby, r.restartFirst)},
		{"delay-standby-and-isolate", both(r.ha.delayStandby, r.isolate)},
	}
}

func (r *rig) replicatedBackFaults() []fault {
	model, stream := r.ha.model, r.ha.stream
	return slices.Concat(
		failOverFaults("cluster", &model.ReplicatedRedis),
		failOverFaults("sentinel", &stream.ReplicatedRedis),
		[]fault{
			r.workerNode.killing(),
			{"move-slots", func() func() {
				model.MoveSlots()
				return model.Restore
			}},
			{"freeze-a-sentinel", func() func() {
				stream.FreezeSentinel(stream.Sentinels[0])
				return stream.Restore
			}},
		},
	)
}

func failOverFaults(name string, redis *services.ReplicatedRedis) []fault {
	striking := func(strike func()) func() func() {
		return func() func() {
			strike()
			return redis.Restore
		}
	}
	return []fault{
		{"kill-" + name + "-primary", striking(redis.KillPrimary)},
		{"lose-" + name + "-writes", striking(func() { redis.KillPrimaryAndLose(outlastBudget) })},
		{"freeze-" + name + "-primary", striking(func() {
			redis.FreezePrimary()
			redis.Thaw()
		})},
	}
}

func outlastBudget() { time.Sleep(2 * chaosBudget) }

// restartFirst gives the first redirect process an empty cache, and a standby from before its start.
func (r *rig) restartFirst() (mend func()) {
	outlastBudget()
	r.redirectNodes[0].killing().inject()
	r.restartKilled()
	outlastBudget()
	return func() {}
}

func (ha *replicated) killPrimary() (mend func()) {
	ha.postgres.Primary.Kill()
	old := ha.postgres.Promote()
	return func() { ha.postgres.Rejoin(old) }
}

// freezePrimary leaves two servers that are writable, of which the old one never shows another block.
func (ha *replicated) freezePrimary() (mend func()) {
	resume := ha.postgres.Primary.Pause()
	old := ha.postgres.Promote()
	resume()
	outlastBudget()
	return func() { ha.postgres.Rejoin(old) }
}

// standby prefers the one that a redirect process reads.
func (ha *replicated) standby() *services.PostgresServer {
	if ha.near != ha.postgres.Primary {
		return ha.near
	}
	return ha.postgres.Standbys()[0]
}

func (ha *replicated) killStandby() (mend func()) {
	standby := ha.standby()
	standby.Kill()
	return standby.Start
}

// delayStandby first fails over if it must, so that the server that a redirect process reads is a standby.
func (ha *replicated) delayStandby() (mend func()) {
	if ha.near == ha.postgres.Primary {
		ha.killPrimary()()
	}
	return ha.near.PauseReplay()
}

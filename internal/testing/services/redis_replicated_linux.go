package services

import (
	"context"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"linkledger/internal/redisconn"
	"linkledger/internal/testing/testlog"
)

// failureMillis is how long a server may be silent before it is replaced.
const failureMillis = "1000"

// A ReplicatedRedis is what Sentinel and Cluster have in common: primaries that each have one replica. Its methods
// return when their work is done. Call Restore between one fail-over and the next.
type ReplicatedRedis struct {
	// Client and URL are for the user that the manual describes.
	Client redis.UniversalClient
	URL    string

	t       testing.TB
	servers []*Redis
	frozen  []*Redis
	// partner gives the replica of a primary, and the primary of a replica.
	partner map[*Redis]*Redis
	// primary gives the server that faults strike, or nil while there is no agreement on which that is.
	primary func() *Redis
	// rejoin makes a server the replica of another, or is nil if servers do that promptly by themselves.
	rejoin func(replica, primary *Redis)
	// ready reports whether a fail-over could begin.
	ready func() bool
}

// addPair starts two servers. The arguments of each are those of every replicated server, and then its own.
func (g *ReplicatedRedis) addPair(ownArgs func() []string) (primary, replica *Redis) {
	g.t.Helper()
	moreRules := documentedRules(g.t, "ACL SETUSER "+userName+" +")[1:]
	common := slices.Concat(
		[]string{"--save", "", "--repl-diskless-sync-delay", "0", "--repl-ping-replica-period", "1", "--user"},
		documentedRules(g.t, "ACL SETUSER"), moreRules,
	)
	primary, replica = newRedis(g.t), newRedis(g.t)
	for _, server := range []*Redis{primary, replica} {
		server.args = slices.Concat(common, ownArgs())
		server.Start()
	}
	g.servers = append(g.servers, primary, replica)
	g.partner[primary] = replica
	g.partner[replica] = primary
	return primary, replica
}

// open sets the URL and the client, and waits until everything is in order.
func (g *ReplicatedRedis) open(scheme string, hosts []*Redis, rest string) {
	g.t.Helper()
	addresses := make([]string, len(hosts))
	for i, host := range hosts {
		addresses[i] = host.address
	}
	g.URL = scheme + "://" + userName + ":" + userPassword + "@" + strings.Join(addresses, ",") + rest
	g.Restore()
	var err error
	g.Client, err = redisconn.Open(g.URL, nil)
	check(g.t, err)
	g.t.Cleanup(func() { _ = g.Client.Close() })
}

// Primary gives the server that the next fault will strike.
func (g *ReplicatedRedis) Primary() (primary *Redis) {
	g.t.Helper()
	testlog.Eventually(g.t, "Redis has a primary", func() bool {
		primary = g.primary()
		return primary != nil && g.isUp(primary) && primary.isPrimary()
	})
	return primary
}

// KillPrimary kills the primary, and waits until its replica has been promoted.
func (g *ReplicatedRedis) KillPrimary() {
	g.t.Helper()
	primary := g.Primary()
	primary.Kill()
	g.awaitPromotion(primary)
}

// KillPrimaryAndLose is KillPrimary, but the replica never gets what is written during write.
func (g *ReplicatedRedis) KillPrimaryAndLose(write func()) {
	g.t.Helper()
	primary := g.Primary()
	g.AwaitReplication()
	g.FreezeReplica()
	primary.Do("CLIENT", "KILL", "TYPE", "replica")
	write()
	primary.Kill()
	g.Thaw()
	g.awaitPromotion(primary)
}

// FreezePrimary stops the primary's process, and waits until its replica has been promoted.
func (g *ReplicatedRedis) FreezePrimary() {
	g.t.Helper()
	primary := g.Primary()
	g.freeze(primary)
	g.awaitPromotion(primary)
}

// FreezeReplica stops the process of the primary's replica.
func (g *ReplicatedRedis) FreezeReplica() {
	g.t.Helper()
	g.freeze(g.partner[g.Primary()])
}

func (g *ReplicatedRedis) freeze(server *Redis) {
	server.Signal(syscall.SIGSTOP)
	g.frozen = append(g.frozen, server)
}

// Thaw lets frozen servers go on. One that was replaced takes itself for the primary until it is told otherwise.
func (g *ReplicatedRedis) Thaw() {
	for _, server := range g.frozen {
		server.Signal(syscall.SIGCONT)
	}
	g.frozen = nil
}

// Restore thaws what is frozen, starts what was killed, and waits until every primary has its replica again.
func (g *ReplicatedRedis) Restore() {
	g.t.Helper()
	g.Thaw()
	for _, server := range g.servers {
		if server.process == nil {
			server.Start()
		}
	}
	if g.rejoin != nil {
		primary := g.Primary()
		g.rejoin(g.partner[primary], primary)
	}
	g.AwaitReplication()
	testlog.Eventually(g.t, "Redis is ready to fail over", g.ready)
}

// AwaitReplication waits until every replica has what its primary has now.
func (g *ReplicatedRedis) AwaitReplication() {
	g.t.Helper()
	for pair := range slices.Chunk(g.servers, 2) {
		var wanted int64
		testlog.Eventually(g.t, "a replica has caught up", func() bool {
			primary, replica := pair[0], pair[1]
			if !primary.isPrimary() {
				primary, replica = replica, primary
			}
			if wanted == 0 {
				wanted = primary.offset()
			}
			return wanted > 0 && replica.replication("master_link_status") == "up" && replica.offset() >= wanted
		})
	}
}

func (g *ReplicatedRedis) awaitPromotion(old *Redis) {
	g.t.Helper()
	testlog.Eventually(g.t, "the replica is promoted", func() bool {
		return g.primary() == g.partner[old] && g.partner[old].isPrimary()
	})
}

// Primaries gives the primaries that are up.
func (g *ReplicatedRedis) Primaries() []*Redis {
	return slices.DeleteFunc(g.up(g.servers), func(server *Redis) bool { return !server.isPrimary() })
}

// Keys lists the keys that match a pattern, on every primary.
func (g *ReplicatedRedis) Keys(pattern string) (keys []string) {
	g.t.Helper()
	for _, primary := range g.Primaries() {
		keys = append(keys, primary.Keys(pattern)...)
	}
	return keys
}

func (g *ReplicatedRedis) isUp(server *Redis) bool {
	return server.process != nil && !slices.Contains(g.frozen, server)
}

func (g *ReplicatedRedis) up(servers []*Redis) []*Redis {
	return slices.DeleteFunc(slices.Clone(servers), func(server *Redis) bool { return !g.isUp(server) })
}

// agreed gives the server whose address every voter that is up names, or nil if they differ.
func (g *ReplicatedRedis) agreed(voters []*Redis, ask func(voter *Redis) string) *Redis {
	var named []string
	for _, voter := range g.up(voters) {
		named = append(named, ask(voter))
	}
	named = slices.Compact(named)
	for _, server := range g.servers {
		if slices.Equal(named, []string{server.address}) {
			return server
		}
	}
	return nil
}

// replication gives a field of INFO replication, or nothing if the server does not answer.
func (r *Redis) replication(field string) string {
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Second)
	defer cancel()
	return r.admin.InfoMap(ctx, "replication").Item("Replication", field)
}

func (r *Redis) isPrimary() bool { return r.replication("role") == "master" }

func (r *Redis) offset() int64 {
	offset, _ := redis.NewStringResult(r.replication("master_repl_offset"), nil).Int64() // 0 for no answer
	return offset
}

func (r *Redis) hostAndPort() (host, port string) {
	host, port, _ = net.SplitHostPort(r.address)
	return host, port
}

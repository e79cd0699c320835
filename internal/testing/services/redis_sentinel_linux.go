package services

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const masterName = "links"

// A RedisSentinel is a primary, its replica and three Sentinels, of one test's own.
type RedisSentinel struct {
	ReplicatedRedis
	// Sentinels may be killed or signalled, as long as two of them are left when a primary is to be replaced.
	Sentinels []*Redis
}

// StartRedisSentinel starts empty servers, and stops them when the test ends.
func StartRedisSentinel(t testing.TB) *RedisSentinel {
	t.Helper()
	s := &RedisSentinel{ReplicatedRedis: ReplicatedRedis{t: t, partner: map[*Redis]*Redis{}}}
	s.primary = s.namedPrimary
	s.rejoin = replicate
	s.ready = s.knowTheReplica
	primary, replica := s.addPair(func() []string { return nil })
	replicate(replica, primary)
	s.AwaitReplication()
	s.Sentinels = []*Redis{newRedis(t), newRedis(t), newRedis(t)}
	user := documentedRules(t, "ACL SETUSER "+userName+"-sentinel")
	for _, sentinel := range s.Sentinels {
		file := filepath.Join(sentinel.dir, "sentinel.conf")
		check(t, os.WriteFile(file, []byte(s.configuration(sentinel, primary, user)), 0o600))
		sentinel.args = []string{file, "--sentinel"}
		sentinel.Start()
	}
	s.open("redis+sentinel", s.Sentinels,
		"/"+masterName+"?sentinel_username="+user[0]+"&sentinel_password="+userPassword)
	return s
}

// configuration names the other Sentinels, which would take some seconds to find each other.
func (s *RedisSentinel) configuration(sentinel, primary *Redis, user []string) string {
	host, port := primary.hostAndPort()
	lines := []string{
		"user " + strings.Join(user, " "),
		fmt.Sprintf("sentinel monitor %s %s %s 2", masterName, host, port),
		fmt.Sprintf("sentinel down-after-milliseconds %s %s", masterName, failureMillis),
		fmt.Sprintf("sentinel failover-timeout %s 3000", masterName),
	}
	for i, other := range s.Sentinels {
		id := fmt.Sprintf("%040d", i+1)
		if other == sentinel {
			lines = append(lines, "sentinel myid "+id)
			continue
		}
		host, port := other.hostAndPort()
		lines = append(lines, fmt.Sprintf("sentinel known-sentinel %s %s %s %s", masterName, host, port, id))
	}
	return strings.Join(lines, "\n") + "\n"
}

// FreezeSentinel stops the process of one of the Sentinels, until Thaw or Restore.
func (s *RedisSentinel) FreezeSentinel(sentinel *Redis) { s.freeze(sentinel) }

// replicate does at once what the Sentinels do for an old primary some seconds after it comes back.
func replicate(replica, primary *Redis) {
	host, port := primary.hostAndPort()
	replica.Do("REPLICAOF", host, port)
	replica.Do("CLIENT", "KILL", "USER", userName)
}

func (s *RedisSentinel) namedPrimary() *Redis {
	return s.agreed(s.Sentinels, func(sentinel *Redis) string {
		named, _ := sentinel.admin.Do(s.t.Context(), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", masterName).StringSlice()
		return strings.Join(named, ":") // A Sentinel that does not answer names none.
	})
}

// knowTheReplica reports whether every Sentinel has a replica that it could promote.
func (s *RedisSentinel) knowTheReplica() bool {
	for _, sentinel := range s.up(s.Sentinels) {
		replicas := fmt.Sprint(sentinel.admin.Do(s.t.Context(), "SENTINEL", "REPLICAS", masterName).Val())
		if !strings.Contains(replicas, "flags:slave ") {
			return false
		}
	}
	return true
}

package services

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"linkledger/internal/testing/testlog"
)

// A Replication says whether a commit waits for a standby, as synchronous_standby_names has it.
type Replication string

// The kinds of replication. With Synchronous, any one standby is enough.
const (
	Synchronous  Replication = "ANY 1 (*)"
	Asynchronous Replication = ""
)

// A PostgresCluster is a primary and its streaming standbys. The test does what a fail-over manager would.
type PostgresCluster struct {
	// URL names every server, in the order of Servers.
	URL     string
	Servers []*PostgresServer
	Primary *PostgresServer

	t testing.TB
}

// StartPostgresCluster starts empty servers, and stops them when the test ends. The first is the primary.
func StartPostgresCluster(t testing.TB, standbys int, replication Replication) *PostgresCluster {
	t.Helper()
	first := StartPostgresServer(t, NewDisk(t, false))
	c := &PostgresCluster{t: t, Primary: first, Servers: []*PostgresServer{first}}
	first.set("wal_keep_size", "256MB")
	first.set("wal_retrieve_retry_interval", "100ms")
	first.set("synchronous_standby_names", string(replication))
	for range standbys {
		c.AddStandby()
	}
	c.URL = c.urlVia(func(server *PostgresServer) string { return server.URL })
	return c
}

// AddStandby starts one more. It is in URL only if it came with the cluster.
func (c *PostgresCluster) AddStandby() {
	c.t.Helper()
	standby := c.Primary.another(NewDisk(c.t, false))
	c.Servers = append(c.Servers, standby)
	c.Rejoin(standby)
}

// urlVia joins the hosts of one URL for each server.
func (c *PostgresCluster) urlVia(urlOf func(*PostgresServer) string) string {
	var hosts []string
	for _, server := range c.Servers {
		address, err := url.Parse(urlOf(server))
		check(c.t, err)
		hosts = append(hosts, address.Host)
	}
	return strings.Replace(c.Servers[0].URL, c.Servers[0].address, strings.Join(hosts, ","), 1)
}

// Link gives a URL that reaches every server through a proxy, and a function that cuts them all.
func (c *PostgresCluster) Link() (url string, cut func() (mend func())) {
	var proxies []*Proxy
	url = c.urlVia(func(server *PostgresServer) string {
		proxies = append(proxies, StartProxy(c.t, server.URL))
		return proxies[len(proxies)-1].URL
	})
	return url, func() func() {
		for _, proxy := range proxies {
			proxy.Cut()
		}
		return func() {
			for _, proxy := range proxies {
				proxy.start()
			}
		}
	}
}

// Standbys gives every server but the primary.
func (c *PostgresCluster) Standbys() []*PostgresServer {
	return slices.DeleteFunc(slices.Clone(c.Servers), func(server *PostgresServer) bool { return server == c.Primary })
}

// Promote makes a primary of the standby that has received most, and has the others follow it. It gives the old
// primary, which it leaves as it is: dead, frozen or still running.
func (c *PostgresCluster) Promote() (old *PostgresServer) {
	c.t.Helper()
	old = c.Primary
	standbys := c.Standbys()
	// With no standby left to it, the old primary can acknowledge nothing more.
	received := map[*PostgresServer]int64{}
	for _, standby := range standbys {
		standby.StopReceiving()
		const furthest = "SELECT (greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn()) - '0/0')::bigint"
		received[standby] = standby.number(furthest)
	}
	c.Primary = slices.MaxFunc(standbys, func(a, b *PostgresServer) int { return int(received[a] - received[b]) })
	Exec(c.t, c.Primary.superuser, "SELECT pg_promote()")
	for _, standby := range standbys {
		if standby != c.Primary {
			standby.set("primary_conninfo", c.Primary.superuser)
		}
	}
	return old
}

// Rejoin makes a server a new copy of the primary, at its old address.
func (c *PostgresCluster) Rejoin(p *PostgresServer) {
	c.t.Helper()
	p.shutDown()
	check(c.t, os.RemoveAll(p.data))
	copying := p.command(
		"pg_basebackup", "-d", c.Primary.superuser, "-D", p.data, "--write-recovery-conf", "--checkpoint=fast",
		"--no-sync", "--no-manifest",
	)
	if output, err := copying.CombinedOutput(); err != nil {
		c.t.Fatalf("pg_basebackup: %v\n%s", err, output)
	}
	p.Start()
	testlog.Eventually(c.t, "the standby is streaming", func() bool {
		return p.number("SELECT count(*) FROM pg_stat_wal_receiver WHERE status = 'streaming'") == 1
	})
}

// AwaitStandbys waits until each has replayed what the primary has written.
func (c *PostgresCluster) AwaitStandbys() {
	c.t.Helper()
	written := c.Primary.number("SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint")
	for _, standby := range c.Standbys() {
		testlog.Eventually(c.t, "the standby has caught up", func() bool {
			return standby.number("SELECT (pg_last_wal_replay_lsn() - '0/0')::bigint") >= written
		})
	}
}

// another gives a server with the same users, and with no data yet.
func (p *PostgresServer) another(disk *Disk) *PostgresServer {
	other := &PostgresServer{
		t:       p.t,
		bin:     p.bin,
		data:    filepath.Join(disk.Dir, "data"),
		log:     filepath.Join(p.t.TempDir(), "log"),
		address: FreeAddress(p.t),
	}
	other.URL = strings.Replace(p.URL, p.address, other.address, 1)
	other.superuser = strings.Replace(p.superuser, p.address, other.address, 1)
	if os.Geteuid() == 0 {
		other.dropRoot(disk.Dir)
	}
	p.t.Cleanup(other.stop)
	return other
}

// StopReceiving cuts a standby off from its primary.
func (p *PostgresServer) StopReceiving() {
	p.t.Helper()
	p.set("primary_conninfo", "")
	testlog.Eventually(p.t, "the standby receives nothing", func() bool {
		// A standby whose replay is paused does not look at its settings by itself.
		Exec(p.t, p.superuser, "SELECT pg_wal_replay_resume()")
		return p.number("SELECT count(*) FROM pg_stat_wal_receiver") == 0
	})
}

// PauseReplay has a standby go on receiving, and show none of it.
func (p *PostgresServer) PauseReplay() (resume func()) {
	p.t.Helper()
	Exec(p.t, p.superuser, "SELECT pg_wal_replay_pause()")
	return func() { Exec(p.t, p.superuser, "SELECT pg_wal_replay_resume() WHERE pg_is_in_recovery()") }
}

func (p *PostgresServer) set(name, value string) {
	p.t.Helper()
	Exec(p.t, p.superuser, fmt.Sprintf("ALTER SYSTEM SET %s = '%s'", name, value))
	Exec(p.t, p.superuser, "SELECT pg_reload_conf()")
}

// number runs a query that gives one, as the superuser.
func (p *PostgresServer) number(query string) (number int64) {
	p.t.Helper()
	conn, err := pgx.Connect(p.t.Context(), p.superuser)
	check(p.t, err)
	defer conn.Close(p.t.Context()) //nolint:errcheck // It only reads.
	check(p.t, conn.QueryRow(p.t.Context(), query).Scan(&number))
	return number
}

// Sessions counts the clients' connections that meet a condition on pg_stat_activity.
func (p *PostgresServer) Sessions(condition string) int64 {
	p.t.Helper()
	return p.number("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND " + condition)
}

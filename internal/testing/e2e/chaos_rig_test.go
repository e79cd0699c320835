//go:build linux

package e2e

import (
	"context"
	"database/sql"
	"path/filepath"
	"testing"

	"linkledger/internal/testing/fakeesdb"
	"linkledger/internal/testing/services"
)

// A rig is a deployment in which every process, server and connection can be broken.
type rig struct {
	*deployment
	load *load
	disk *services.Disk
	// nodes are all the processes. In the embedded profile the one node is in every role.
	nodes, redirectNodes []*node
	apiNode, workerNode  *node
	// apiLink carries the clients' commands.
	apiLink *services.Proxy
	// pauseStore makes the event store keep its callers waiting.
	pauseStore func() (resume func())

	// snapshotLog gives a function that puts the log back to what it is now. Nothing may be using the log by then.
	snapshotLog func() (putBack func())

	// cutStore cuts every process off from the event store, and cutOffFirst the first redirect process from all
	// that could tell it of a block. The embedded profile has neither.
	cutStore, cutOffFirst func() (mend func())
	// ha is only in the highly available profile.
	ha *replicated

	// The rest are only in the other profiles of the full stack.
	postgres                             *services.PostgresServer
	killStore                            func() (restart func())
	storeLink, redisLink, clickhouseLink *services.Proxy
	// loneStoreLink joins the first redirect process, and no other, to storeLink.
	loneStoreLink *services.Proxy
	adapter       bool
}

// A node is a process that keeps its address when it is started again.
type node struct {
	*process
	name, address string
	flags         []string
	killed        bool
	usual         level
}

func startRig(t *testing.T, profile string) *rig {
	r := &rig{
		disk:       services.NewDisk(t, *chaosTmpfs),
		deployment: newDeployment(t, []string{"LINKLEDGER_TAKEDOWN_BUDGET=" + chaosBudget.String()}),
	}
	t.Logf("the full disk is %s", r.disk)
	switch profile {
	case "postgres":
		r.postgres = services.StartPostgresServer(t, r.disk)
		r.killStore, r.pauseStore = r.killPostgres, r.postgres.Pause
		r.snapshotLog = snapshotOfPostgres(t, r.postgres.URL)
		r.startFullStack(r.postgres.URL)
	case "adapter":
		r.postgres, r.adapter = services.StartPostgresServer(t, r.disk), true
		r.startFullStack(r.startStandIn())
	case "ha":
		r.startReplicated()
	case "embedded":
		r.machine, r.pauseStore = r.with("LINKLEDGER_DATA_DIR="+r.disk.Dir), r.lockSQLite
		r.snapshotLog = r.snapshotSQLite
		r.apiNode = r.addNode("server")
		r.workerNode, r.redirectNodes = r.apiNode, r.nodes
	default:
		t.Fatalf("there is no profile %q", profile)
	}
	r.apiLink = services.StartProxy(t, r.apiNode.url)
	// The address is all that these need, and it outlives the process.
	r.api = r.apiNode.process
	r.contract = loadContract(t, r.apiNode.url)
	r.admin = client{d: r.deployment, key: adminKey}
	return r
}

func (r *rig) startFullStack(storeURL string) {
	r.stack = &stack{redis: services.StartRedis(r.t), clickhouse: services.StartClickHouse(r.t)}
	r.storeLink = services.StartProxy(r.t, storeURL)
	r.redisLink, r.clickhouseLink = services.StartProxy(r.t, r.redis.URL), services.StartProxy(r.t, r.clickhouse.URL)
	r.loneStoreLink = services.StartProxy(r.t, r.storeLink.URL)
	loneRedisLink := services.StartProxy(r.t, r.redisLink.URL)
	r.cutStore = r.storeLink.Cut
	r.cutOffFirst = both(r.loneStoreLink.Cut, loneRedisLink.Cut)
	r.machine = r.with("LINKLEDGER_EVENT_STORE="+r.storeLink.URL, "LINKLEDGER_POSTGRES="+r.postgres.URL,
		"LINKLEDGER_REDIS="+r.redisLink.URL, "LINKLEDGER_CLICKHOUSE="+r.clickhouseLink.URL)
	r.addRoles("--event-store="+r.loneStoreLink.URL, "--redis="+loneRedisLink.URL)
}

// addRoles starts the processes of a full stack. The flags are for the first of its two redirect processes.
func (r *rig) addRoles(flags ...string) {
	r.apiNode, r.workerNode = r.addNode("api", "--roles=api"), r.addNode("worker", "--roles=worker")
	r.redirectNodes = []*node{
		r.addNode("redirect1", append(flags, "--roles=redirect")...),
		r.addNode("redirect2", "--roles=redirect"),
	}
}

func (r *rig) addNode(name string, flags ...string) *node {
	n := &node{name: name, address: services.FreeAddress(r.t)}
	n.flags = append([]string{"--listen=" + n.address}, flags...)
	n.process = r.serve(n.flags...)
	r.nodes = append(r.nodes, n)
	return n
}

// restartKilled comes after the mending of the stores, which a process needs in order to start.
func (r *rig) restartKilled() {
	for _, n := range r.nodes {
		select {
		case <-n.exited:
			if !n.killed {
				r.t.Errorf("%s exited by itself", n.name)
			}
			n.process, n.killed = r.serve(n.flags...), false
		default:
		}
	}
}

func (r *rig) killPostgres() (restart func()) {
	r.postgres.Kill()
	return r.postgres.Start
}

// startStandIn runs the stand-in inside the test, so it is stopped and held up without signals.
func (r *rig) startStandIn() (url string) {
	server := fakeesdb.Start(r.t)
	r.snapshotLog = server.Backup
	r.killStore = func() func() {
		server.Stop()
		return server.Restart
	}
	r.pauseStore = func() func() {
		resumed := make(chan struct{})
		server.Intercept(func(ctx context.Context, _ fakeesdb.Call) error {
			select {
			case <-resumed:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		return func() { close(resumed) }
	}
	return server.URL()
}

// lockSQLite holds up the log's writer. Nothing holds up its readers.
func (r *rig) lockSQLite() (unlock func()) {
	source := "file:" + filepath.Join(r.disk.Dir, "events.db") + "?_pragma=busy_timeout(60000)&_txlock=immediate"
	db, err := sql.Open("sqlite", source)
	if err != nil {
		r.t.Fatal(err)
	}
	lock, err := db.BeginTx(r.t.Context(), nil)
	if err != nil {
		r.t.Fatal(err)
	}
	return func() {
		lock.Rollback()
		db.Close()
	}
}

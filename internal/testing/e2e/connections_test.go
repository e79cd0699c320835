package e2e

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/internal/testing/fakeesdb"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// documentedConnections gives the most that the manual says a process holds to the database of a flag.
func documentedConnections(t *testing.T, flag string) int {
	t.Helper()
	row := regexp.MustCompile("(?m)^\\| `" + flag + "` \\|[^|]+\\| (\\d+) \\|")
	found := row.FindStringSubmatch(readFile(t, "../../../docs/deploying.md"))
	if found == nil {
		t.Fatalf("the manual has no figure for %s", flag)
	}
	most, err := strconv.Atoi(found[1])
	noError(t, err)
	return most
}

// jam locks a table, and sends more requests that need it than there are connections. It returns once enough of them
// wait in the database. The function that it returns lets them finish.
func (d *deployment) jam(database, table, route string, enough int) (release func()) {
	d.t.Helper()
	unlock := services.LockTable(d.t, database, table)
	var requests sync.WaitGroup
	for range 12 {
		requests.Go(func() { d.admin.call(route, nil) })
	}
	testlog.Eventually(d.t, "the requests are stuck", func() bool {
		return services.Connections(d.t, database, "wait_event_type = 'Lock'") >= enough
	})
	return func() {
		unlock()
		requests.Wait()
	}
}

func TestAProcessHoldsNoMoreConnectionsThanTheManualSays(t *testing.T) {
	t.Parallel()
	mostToLog := documentedConnections(t, "--event-store")
	mostToShared := documentedConnections(t, "--postgres")
	if twoOfEachRole := 6*mostToLog + 4*mostToShared; twoOfEachRole > 60 {
		t.Errorf("two of each role would hold %d of PostgreSQL's 100 connections", twoOfEachRole)
	}
	log, shared := services.Postgres(t), services.Postgres(t)
	d := embedded(t, "LINKLEDGER_EVENT_STORE="+log, "LINKLEDGER_POSTGRES="+shared)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.links("")

	expectAtMost := func(most int, database, table, route string) {
		const poolForRequests = 3
		release := d.jam(database, table, route, poolForRequests)
		defer release()
		time.Sleep(500 * time.Millisecond) // A pool that could grow further would do so now.
		// It counts twice, since the server may list a closed connection for a moment more.
		held := min(services.Connections(t, database, "true"), services.Connections(t, database, "true"))
		if held > most {
			t.Errorf("%s holds %d connections, and the manual says %d", route, held, most)
		}
	}
	expectAtMost(mostToLog, log, "events", "GET /links/menu")
	expectAtMost(mostToShared, shared, "dashboard_links", "GET /links")
}

func TestATakedownGoesThroughWhileListsAreStuck(t *testing.T) {
	t.Parallel()
	var purges atomic.Int32
	edge := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { purges.Add(1) }))
	t.Cleanup(edge.Close)
	database := services.Postgres(t)
	smallest := database + "?pool_max_conns=3"
	d := embedded(t, "LINKLEDGER_EVENT_STORE="+smallest, "LINKLEDGER_POSTGRES="+smallest,
		"LINKLEDGER_EDGE_MAX_AGE=10s", "LINKLEDGER_EDGE_PURGE_URL="+edge.URL)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.links("")
	desk := d.account("Desk", "reviewer")

	release := d.jam(database, "dashboard_links", "GET /links", 1)
	client{d: d}.make("/reports", object{"link": "menu", "reason": "spam", "contact": "tipster@example.net"})
	before := purges.Load()
	desk.ok("POST /links/menu/block", object{"reason": "phishing"})
	d.visit("/menu", http.StatusUnavailableForLegalReasons, "")
	testlog.Eventually(t, "the edge is purged", func() bool { return purges.Load() > before })
	release()
}

func TestTheStackWorksBehindPgBouncer(t *testing.T) {
	t.Parallel()
	pooledLog := func(t testing.TB) eventStore {
		return eventStore{url: services.StartPgBouncer(t, services.Postgres(t))}
	}
	d := startStack(t, pooledLog, "LINKLEDGER_POSTGRES="+services.StartPgBouncer(t, services.Postgres(t)))
	// PgBouncer's default pool has room for one process of each role, and a command.
	d.redirects[1].stop()
	d.redirects = d.redirects[:1]
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.awaitVisit("/menu", http.StatusFound, lunch)
	d.admin.ok("POST /links/menu/block", object{"reason": "phishing"})
	d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	d.run("projections", "rebuild", "dashboard")
	d.run("projections", "rebuild", "audit")
	d.awaitProjections()
	if links := d.admin.links("q=menu"); len(links) != 1 {
		t.Errorf("the search found %v", links)
	}
	d.run("audit", "reconcile")
}

// expectNoStart expects serve to exit with an error that holds some words, and gives its log.
func expectNoStart(t *testing.T, flag, address string, words ...string) string {
	t.Helper()
	result := newMachine(t).try(serveOnFreePorts(flag + "=" + address)...)
	if result.status <= 0 {
		t.Errorf("with %s, serve ended with status %d", flag, result.status)
	}
	contains(t, result.log, append(words, flag)...)
	return result.log
}

func TestAServerThatCannotKeepTheGuaranteesIsRefusedAtTheStart(t *testing.T) {
	t.Parallel()
	database := services.Postgres(t)
	pooled := services.StartPgBouncer(t, database, "pool_mode = transaction")
	for _, flag := range []string{"--event-store", "--postgres"} {
		expectNoStart(t, flag, pooled, "transaction mode", "use session mode")
	}
	expectNoStart(t, "--postgres", database+"?pool_max_conns=2", "pool_max_conns must be at least 3")

	old := fakeesdb.Start(t)
	old.SetVersion("21.10.11")
	log := expectNoStart(t, "--event-store", old.URL(), "version 21.10", "22.6 or later")
	lacks(t, log, "gave up waiting")
}

func TestABadStoreAddressNamesItsCauseAndNeverItsPassword(t *testing.T) {
	t.Parallel()
	schemes := map[string]string{
		"--event-store": "postgres", "--postgres": "postgres", "--redis": "redis", "--clickhouse": "https",
	}
	for flag, scheme := range schemes {
		for address, cause := range map[string]string{
			"user:hunter/second@127.0.0.1:1":   "percent-encoded",
			"user:1#hunter@127.0.0.1:1":        "percent-encoded",
			"user:1?hunter@127.0.0.1:1":        "percent-encoded",
			"user:/hunter=@127.0.0.1:1":        "percent-encoded",
			"user:1/hunter==@127.0.0.1:1":      "percent-encoded",
			"user:1#hunter=x@127.0.0.1:1":      "percent-encoded",
			"user:1?a=b&hunter@127.0.0.1:1":    "percent-encoded",
			"user:hunter%second@127.0.0.1:1":   "percent-encoded",
			"user:hunter@127.0.0.1:port":       "port must be a number",
			"user:hunter@127.0.0.1:1?OPTION=x": "timeout",
		} {
			option := map[string]string{"postgres": "connect_timeout", "redis": "dial_timeout", "https": "dial_timeout"}
			address = scheme + "://" + strings.Replace(address, "OPTION", option[scheme], 1)
			lacks(t, expectNoStart(t, flag, address, cause), "hunter", "second")
		}
	}
}

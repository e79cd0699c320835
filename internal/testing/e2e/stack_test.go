package e2e

import (
	"encoding/json"
	"slices"
	"testing"

	"linkledger/internal/testing/fakeesdb"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// A stack is the full product: an api, a worker and two redirect processes, on real PostgreSQL, Redis and ClickHouse.
type stack struct {
	worker     *process
	redis      *services.Redis
	clickhouse *services.ClickHouse
	dashboard  string
	store      eventStore
}

// An eventStore is a server that a test can break.
type eventStore struct {
	url string
	// takeDown makes it unreachable until the function that it returns is called.
	takeDown func() (bringBack func())
	// muteHints stops it from telling followers of new events.
	muteHints func()
	// snapshot gives a function that puts the log back to what it is now, while the server is down.
	snapshot func() (putBack func())
}

func postgresStore(t testing.TB) eventStore {
	t.Helper()
	url := services.Postgres(t)
	proxy := services.StartProxy(t, url)
	return eventStore{url: proxy.URL, takeDown: proxy.Cut, snapshot: snapshotOfPostgres(t, url), muteHints: func() {
		const removeNotify = "DO $$ BEGIN EXECUTE replace(pg_get_functiondef('append_events'::regproc), " +
			"'NOTIFY linkledger_events', 'NULL'); END $$"
		services.Exec(t, url, removeNotify)
	}}
}

// snapshotOfPostgres leaves the tables as a recovery to a point in time would, or a fail-over to a lagging standby.
func snapshotOfPostgres(t testing.TB, url string) func() (putBack func()) {
	return func() func() {
		const snapshot = "DROP TABLE IF EXISTS snapshot; CREATE TABLE snapshot AS SELECT position FROM event_counter"
		services.Exec(t, url, snapshot)
		return func() {
			services.Exec(t, url, `UPDATE event_counter SET position = (SELECT position FROM snapshot);
				DELETE FROM events WHERE position > (SELECT position FROM snapshot)`)
		}
	}
}

// adapterStore puts the EventStoreDB adapter and its real client in front of our stand-in server.
func adapterStore(t testing.TB) eventStore {
	t.Helper()
	server := fakeesdb.Start(t)
	return eventStore{
		url:       server.URL(),
		snapshot:  server.Backup,
		muteHints: func() { server.MuteSubscriptions(true) },
		takeDown: func() func() {
			server.Stop()
			return server.Restart
		},
	}
}

var eventStores = map[string]func(testing.TB) eventStore{"postgres": postgresStore, "esdb adapter": adapterStore}

func startStack(t testing.TB, newStore func(testing.TB) eventStore, env ...string) *deployment {
	t.Helper()
	s := &stack{
		redis:      services.StartRedis(t),
		clickhouse: services.StartClickHouse(t),
		dashboard:  services.Postgres(t),
		store:      newStore(t),
	}
	d := newDeployment(t, append([]string{
		"LINKLEDGER_EVENT_STORE=" + s.store.url,
		"LINKLEDGER_POSTGRES=" + s.dashboard,
		"LINKLEDGER_REDIS=" + s.redis.URL,
		"LINKLEDGER_CLICKHOUSE=" + s.clickhouse.URL,
	}, env...))
	d.stack = s
	d.startAPI()
	d.startWorker()
	d.startRedirect()
	d.startRedirect()
	return d
}

// onEachStack runs a test on the full stack, once with each event store.
func onEachStack(t *testing.T, test func(*testing.T, *deployment), env ...string) {
	t.Helper()
	t.Parallel()
	for name, newStore := range eventStores {
		t.Run(name, func(t *testing.T) { test(t, startStack(t, newStore, env...)) })
	}
}

func (d *deployment) startWorker() {
	d.t.Helper()
	d.worker = d.serve("--roles=worker")
}

// startRedirect adds a redirect process. Nothing listens where it is told the dashboard is, since it must not need one.
func (d *deployment) startRedirect(flags ...string) *process {
	d.t.Helper()
	p := d.serve(append([]string{"--roles=redirect", "--postgres=postgres://127.0.0.1:1/none"}, flags...)...)
	d.redirects = append(d.redirects, p)
	return p
}

// startCutOff adds a redirect process with a link of its own to the event store, which the test can break.
func (d *deployment) startCutOff() (*process, *services.Proxy) {
	d.t.Helper()
	proxy := services.StartProxy(d.t, d.store.url)
	return d.startRedirect("--event-store", proxy.URL), proxy
}

// awaitProjections waits until every read model holds the whole log.
func (d *deployment) awaitProjections() {
	d.t.Helper()
	testlog.Eventually(d.t, "every projection is current", func() bool {
		var statuses page[struct{ State string }]
		_ = json.Unmarshal([]byte(d.try("projections", "status", "--json").out), &statuses) // None, if it failed.
		return len(statuses.Items) >= 4 &&
			!slices.ContainsFunc(statuses.Items, func(s struct{ State string }) bool { return s.State != "current" })
	})
}

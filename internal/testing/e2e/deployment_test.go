package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"linkledger/internal/testing/testlog"
)

const (
	adminKey = "an-admin-key-for-the-tests-only"
	baseURL  = "https://s.example"
)

// A deployment is a whole running product.
type deployment struct {
	machine
	// stack is nil for the embedded profile.
	*stack
	api       *process
	redirects []*process
	admin     client
	contract  *contract
}

func newDeployment(t testing.TB, env []string) *deployment {
	t.Helper()
	m := newMachine(t, "LINKLEDGER_ADMIN_KEY="+adminKey, "LINKLEDGER_BASE_URL="+baseURL, "LINKLEDGER_RATE_LIMITS=off")
	return &deployment{machine: m.with(env...)}
}

// embedded starts one process on SQLite.
func embedded(t testing.TB, env ...string) *deployment {
	t.Helper()
	d := newDeployment(t, env)
	d.startAPI()
	return d
}

// startAPI starts the process that serves the API, or starts it again.
func (d *deployment) startAPI() {
	d.t.Helper()
	if d.stack != nil {
		d.api = d.serve("--roles=api")
	} else {
		d.api = d.serve()
		d.redirects = []*process{d.api}
	}
	// The checker does not read an earlier release's document.
	if d.contract == nil && *releaseBinary == "" {
		d.contract = loadContract(d.t, d.api.url)
	}
	d.admin = client{d: d, key: adminKey}
}

// onEachProfile runs a test on each way of deploying the product.
func onEachProfile(t *testing.T, test func(*testing.T, *deployment), env ...string) {
	t.Helper()
	onEachStack(t, test, env...)
	t.Run("embedded", func(t *testing.T) { test(t, embedded(t, env...)) })
}

// account opens an account and gives a client with its key.
func (d *deployment) account(name string, roles ...string) client {
	d.t.Helper()
	got := d.admin.expect(http.StatusCreated, "POST /accounts", object{"name": name, "roles": roles})
	opened := as[struct{ ID, Key string }](got)
	return client{d: d, id: opened.ID, key: opened.Key}
}

// visit expects a status and a Location from every redirect process, at once.
func (d *deployment) visit(path string, status int, location string) answer {
	d.t.Helper()
	var got answer
	for _, p := range d.redirects {
		if got = get(d.t, p.url+path); got.StatusCode != status || got.Header.Get("Location") != location {
			d.t.Errorf("%s answered %d %.80q, want %d %.80q",
				path, got.StatusCode, got.Header.Get("Location"), status, location)
		}
		if caching := got.Header.Get("Cache-Control"); status != http.StatusMovedPermanently && caching != "no-store" {
			d.t.Errorf("%s has Cache-Control %q", path, caching)
		}
	}
	return got
}

// visitChanged is visit, for a link that has just been changed. One process shows that at once; others must hear of it.
func (d *deployment) visitChanged(path string, status int, location string) answer {
	d.t.Helper()
	if d.stack != nil {
		d.awaitVisit(path, status, location)
	}
	return d.visit(path, status, location)
}

func (d *deployment) awaitVisit(path string, status int, location string) {
	d.t.Helper()
	for _, p := range d.redirects {
		testlog.Eventually(d.t, fmt.Sprint(path, " answers ", status), func() bool {
			got := get(d.t, p.url+path)
			return got.StatusCode == status && got.Header.Get("Location") == location
		})
	}
}

// head gives the position of the log's last event.
func (d *deployment) head() string {
	d.t.Helper()
	return decode[page[struct{ Head string }]](d.t, d.run("projections", "status", "--json")).Items[0].Head
}

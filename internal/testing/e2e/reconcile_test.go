package e2e

import (
	"database/sql"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	_ "modernc.org/sqlite"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

type reconciled struct {
	Name, State string
	Differences []struct {
		Code, Kind      string
		Fields, Columns []string
	}
}

// reconcile expects an exit status and exactly these findings, keyed by "MODEL" for its state and "MODEL CODE" for a
// link.
func (d *deployment) reconcile(status int, want map[string]string) {
	d.t.Helper()
	var result outcome
	var models []reconciled
	testlog.Eventually(d.t, "no model is behind", func() bool { // On a busy machine one may honestly be.
		result = d.try("audit", "reconcile", "--json")
		models = decode[page[reconciled]](d.t, result.out).Items
		return !slices.ContainsFunc(models, func(m reconciled) bool { return m.State == "behind" })
	})
	got := map[string]string{}
	for _, model := range models {
		if model.State != "agrees" {
			got[model.Name] = model.State
		}
		for _, diff := range model.Differences {
			words := slices.Concat([]string{diff.Kind}, diff.Fields, diff.Columns)
			got[model.Name+" "+diff.Code] = strings.Join(words, " ")
		}
	}
	if result.status != status || len(models) == 0 || !maps.Equal(got, want) {
		d.t.Errorf("exit status %d with %q, want %d with %q\n%s", result.status, got, status, want, result.log)
	}
}

func (d *deployment) reconcileUnderWrites() {
	d.t.Helper()
	var done atomic.Bool
	var writers sync.WaitGroup
	for range 3 {
		writers.Go(func() {
			for i := 0; i < 2000 && !done.Load(); i++ {
				made := d.admin.create(object{"url": "https://example.org/busy", "tags": []string{"busy"}})
				d.admin.ok("PATCH /links/"+made.Code, object{"url": fmt.Sprint("https://example.org/busy/", i)})
				get(d.t, d.redirects[0].url+"/"+made.Code)
			}
		})
	}
	for range 3 {
		d.reconcile(0, nil)
	}
	done.Store(true)
	writers.Wait()
}

func (d *deployment) reconcileDashboard(exec func(statement string)) {
	d.t.Helper()
	for _, alias := range []string{"sound", "lost", "garbled", "altered", "misfiled", "stale"} {
		d.admin.create(object{"url": "https://example.org/private", "alias": alias})
	}
	d.reconcile(0, nil)
	exec("CREATE TABLE earlier AS SELECT * FROM dashboard_links WHERE code = 'stale'")
	d.admin.ok("PATCH /links/stale", object{"title": "New"})
	d.reconcileUnderWrites()
	d.reconcile(0, nil)

	exec(`UPDATE dashboard_links SET state = (SELECT state FROM earlier) WHERE code = 'stale';
		UPDATE dashboard_links SET code = 'invented' WHERE code = 'lost';
		UPDATE dashboard_links SET state = '{' WHERE code = 'garbled';
		UPDATE dashboard_links SET state = replace(state, '/private', '/elsewhere') WHERE code = 'altered';
		UPDATE dashboard_links SET standing = 'blocked', owner = 'other' WHERE code = 'misfiled'`)
	d.reconcile(1, map[string]string{
		"dashboard":          "differs",
		"dashboard lost":     "missing",
		"dashboard invented": "extra",
		"dashboard garbled":  "damaged",
		"dashboard altered":  "wrong url",
		"dashboard misfiled": "wrong owner standing",
		"dashboard stale":    "outdated revision title updatedAt",
	})
	forPeople := d.try("audit", "reconcile")
	printed := forPeople.out + forPeople.log
	contains(d.t, printed, "misfiled", "owner,standing", "6 different", "projections rebuild dashboard")
	lacks(d.t, forPeople.out+forPeople.log, "sound", "example.org")
	d.run("projections", "rebuild", "dashboard")
	d.reconcile(0, nil)
}

func TestReconcileOnTheEmbeddedProfile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	d := embedded(t, "LINKLEDGER_DATA_DIR="+dir)
	db, err := sql.Open("sqlite", "file:"+filepath.Join(dir, "dashboard.db")+"?_pragma=busy_timeout(60000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	exec := func(statement string) {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	// More than one batch, so that paging is covered.
	together(8, func(int) bool {
		for range 65 {
			d.admin.create(object{"url": "https://example.org/many"})
		}
		return true
	})
	d.reconcileDashboard(exec)

	d.api.stop()
	exec("UPDATE dashboard_progress SET halted = 'by hand'")
	d.reconcile(1, map[string]string{"dashboard": "halted"})
}

func TestReconcileOnTheFullStack(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	d.reconcileDashboard(func(statement string) { services.Exec(t, d.dashboard, statement) })

	prefix := strings.TrimSuffix(d.redis.Keys("*:sound")[0], "sound")
	record := func(code string) string { return d.redis.Client.Get(t.Context(), prefix+code).Val() }
	earlier, honest := record("stale"), strings.SplitN(record("misfiled"), " ", 3)
	d.admin.ok("PATCH /links/stale", object{"title": "Newer"})
	d.admin.ok("PATCH /links/misfiled", object{"title": "Newer"})
	d.reconcile(0, nil)

	d.redis.Do("DEL", prefix+"lost")
	d.redis.Do("SET", prefix+"misfiled", honest[0]+" 0 "+honest[2]) // old, but it does not claim otherwise
	d.redis.Do("SET", prefix+"stale", earlier)
	d.redis.Do("SET", prefix+"garbled", "rubbish")
	d.redis.Do("SET", prefix+"altered", strings.Replace(record("altered"), "/private", "/elsewhere", 1))
	d.redis.Do("SET", prefix+"invented", strings.ReplaceAll(record("sound"), "sound", "invented"))
	d.reconcile(1, map[string]string{
		"resolution": "differs", "resolution invented": "extra", "resolution garbled": "damaged",
		"resolution altered": "wrong url", "resolution stale": "outdated revision title updatedAt",
	})
	d.run("projections", "rebuild", "resolution")
	d.reconcile(0, nil)

	d.redis.Kill()
	d.reconcile(1, map[string]string{"resolution": "unavailable"})
}

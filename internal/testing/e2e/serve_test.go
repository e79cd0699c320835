package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheFirstStartNamesTheKeysFileAndACommandThatWorks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	data := filepath.Join(m.dir, "elsewhere")
	first := m.serve("--data-dir", data)
	printed := regexp.MustCompile(`Admin key: in (\S+)(?s:.*)Try:  \S+ (.*)\n`).FindStringSubmatch(first.text())
	if printed == nil {
		t.Fatalf("the first start printed %s", first.text())
	}
	saved, err := os.ReadFile(printed[1])
	if err != nil {
		t.Fatal(err)
	}
	key := strings.TrimSpace(string(saved))
	lacks(t, first.text(), key)
	try := strings.Fields(printed[2])
	if got := get(t, strings.TrimSpace(m.run(try...))); got.Header.Get("Location") != "https://example.org/" {
		t.Errorf("the link that it made answered %d", got.StatusCode)
	}
	if info, err := os.Stat(filepath.Join(data, "admin-key")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the key's file: %v, %v", info, err)
	}

	second := m.try("serve", "--data-dir", data, "--listen=127.0.0.1:0")
	if second.status != 1 || !strings.Contains(second.log, "in use by another") {
		t.Errorf("a second serve on the folder: %+v", second)
	}
	first.stop()
	stored, err := os.ReadFile(filepath.Join(data, "events.db"))
	if err != nil || strings.Contains(string(stored), key) {
		t.Errorf("the log holds the key itself, or cannot be read: %v", err)
	}
	again := m.serve("--data-dir", data)
	lacks(t, again.text(), key)
	contains(t, m.run("links", "--server", again.url, "--key", key), "https://example.org/")
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "LINKLEDGER_LISTEN=127.0.0.1:0")
	for flag, complaint := range map[string]string{
		"--admin-key=short":                                "at least 24",
		"--base-url=s.example":                             "--base-url",
		"--base-url=https://s.example/api":                 "--base-url",
		"--takedown-budget=0s":                             "at least 1s",
		"--purge-expired-after=soon":                       "--purge-expired-after",
		"--listen=127.0.0.1:99999":                         "--listen",
		"--roles=redirect":                                 "--event-store",
		"--geoip=missing.mmdb":                             "--geoip",
		"--trusted-proxies=10.0.0/8":                       "10.0.0/8",
		"--clickhouse=clickhouse://u:hunter2@127.0.0.1:x/": "--clickhouse", "--click-retention=1h": "at least 1d",
		"--roles=redirect --event-store=postgres://127.0.0.1:1/": "--clickhouse",
		"--roles=web": "not a role",
		"--event-store=mysql://u:hunter2@127.0.0.1/":        "esdb://",
		"--event-store=postgres://u:hunter2@127.0.0.1:x/":   "--event-store",
		"--redis=redis://:hunter2@127.0.0.1:x":              "--redis",
		"--click-stream=kafak://u:hunter2@127.0.0.1:1/t":    "kafka://",
		"--postgres=postgres://u:hunter2@127.0.0.1:x/":      "--postgres",
		"--roles=api --event-store=postgres://127.0.0.1:1/": "--postgres",
	} {
		got := m.try(strings.Fields("serve " + flag)...)
		if got.status == 0 || !strings.Contains(got.log, complaint) || strings.Contains(got.log, "hunter2") {
			t.Errorf("%s: %+v", flag, got)
		}
	}
	contains(t, m.try("projections", "status", "--data-dir=missing").log, "found no log")
}

func TestABaseURLWithAPathWorksWhetherOrNotAProxyStripsIt(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_BASE_URL=https://example.org/go/")
	if menu := d.admin.create(object{"url": lunch, "alias": "golf"}); menu.ShortURL != "https://example.org/go/golf" {
		t.Errorf("the short URL is %s", menu.ShortURL)
	}
	d.visit("/golf", http.StatusFound, lunch)
	d.visit("/go/golf", http.StatusFound, lunch)
	d.admin.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": "https://example.org/go/golf"})
	contains(t, d.run("links", "--server", d.api.url+"/go"), "golf")
}

func TestTheBasePathNeedsNoFinalSlashButGivesWayToALinkOfItsName(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_BASE_URL=https://example.org/eat")
	d.visit("/eat/", http.StatusFound, "/eat/console/")
	d.visit("/eat", http.StatusFound, "/eat/console/")
	d.visit("/eat/eat", http.StatusNotFound, "")
	d.admin.create(object{"url": lunch, "alias": "eat"})
	d.visit("/eat/eat", http.StatusFound, lunch)
	d.visit("/eat", http.StatusFound, lunch) // as from a proxy that strips the base path
	d.block("eat")
	d.visit("/eat", statusBlocked, "")
}

func TestHealthMetricsAndLogs(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_LOG_LEVEL=debug", "LINKLEDGER_LOG_FORMAT=json")
	d.visit("/", http.StatusFound, "/console/")
	for _, path := range []string{"/healthz", "/readyz", "/robots.txt"} {
		d.visit(path, http.StatusOK, "")
	}
	shop := d.account("Shop", "owner")
	shop.create(object{"url": lunch, "alias": "menu"})
	shop.links("q=" + lunch)
	for range 4 {
		d.visit("/menu", http.StatusFound, lunch)
	}
	for series, want := range map[string]float64{
		`visits_total{status="302"}`:                           4,
		`visit_duration_seconds_count{source="store"}`:         1,
		`visit_duration_seconds_count{source="process"}`:       3,
		"visit_store_read_ratio":                               0.25,
		`api_requests_total{route="POST /links",status="201"}`: 1,
		`projection_halted{projection="dashboard"}`:            0,
	} {
		if got := d.api.metric(series); got != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
	shop.create(object{"url": lunch})
	used := d.api.metric("id_space_used_ratio")
	lag := d.api.metric(`projection_lag_seconds{projection="dashboard"}`)
	if used != 1e4/3521614606208 || lag <= 0 {
		t.Errorf("ID space used %v, lag %v", used, lag)
	}
	contains(t, d.api.text(), `"route":"POST /links"`)
	lacks(t, d.api.text()+get(t, d.api.metrics).text, lunch, shop.key, adminKey)
}

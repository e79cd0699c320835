package e2e

import (
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	demoReady   = regexp.MustCompile(`Ctrl-C`)
	demoConsole = regexp.MustCompile(`(?m)^Console: (\S+)/console/$`)
	demoKey     = regexp.MustCompile(`(?m)^  (\w+) +(ll_\S+)$`)
	exampleURL  = regexp.MustCompile(`^https://([a-z-]+\.)*example(\.org|\.com|\.net)?/`)
)

// startDemo starts a demo that lasts as long as the test, and gives its address and the key of each role.
func startDemo(t testing.TB) (url string, keys map[string]string) {
	t.Helper()
	p, keys := newMachine(t).demo()
	return p.url, keys
}

// demo keeps its temporary folder in the machine's, so that none is left when it is killed.
func (m machine) demo() (*process, map[string]string) {
	m.t.Helper()
	p := m.with("TMPDIR="+m.dir).start(binary, demoReady, []string{"demo", "--listen=127.0.0.1:0"})
	p.url = demoConsole.FindStringSubmatch(p.text())[1]
	keys := map[string]string{}
	for _, found := range demoKey.FindAllStringSubmatch(p.text(), -1) {
		keys[found[1]] = found[2]
	}
	return p, keys
}

func (m machine) expectFiles(count int) {
	m.t.Helper()
	if files, err := os.ReadDir(m.dir); err != nil || len(files) != count {
		m.t.Errorf("the machine has %v (%v), want %d files", files, err, count)
	}
}

func listenOnLoopback(t testing.TB) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

func TestDemoLeavesARealInstanceAlone(t *testing.T) {
	closed := listenOnLoopback(t)
	closed.Close()
	m := newMachine(t,
		"LINKLEDGER_EVENT_STORE=postgres://"+closed.Addr().String()+"/real",
		"LINKLEDGER_REDIS=redis://"+closed.Addr().String(),
		"LINKLEDGER_DATA_DIR=real-data",
		"LINKLEDGER_ADMIN_KEY="+adminKey,
		"LINKLEDGER_BASE_URL="+baseURL,
		"LINKLEDGER_TAKEDOWN_BUDGET=nonsense",
	)
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt, syscall.SIGHUP} {
		p, keys := m.demo()
		d := &deployment{machine: m, api: p, contract: loadContract(t, p.url)}
		client{d: d, key: adminKey}.expect(http.StatusUnauthorized, "GET /links", nil)
		contains(t, client{d: d, key: keys["owner"]}.ok("GET /links/launch", nil).ShortURL, p.url)
		m.expectFiles(1)
		p.signal(signal)
		p.expectCleanExit()
		m.expectFiles(0)
		contains(t, p.text(), "sample data", "deleted on exit")
		lacks(t, p.text(), "level=")
	}
}

func TestDemoOnABusyPort(t *testing.T) {
	m, address := newMachine(t), listenOnLoopback(t).Addr().String()
	result := m.with("TMPDIR="+m.dir).try("demo", "--listen="+address)
	if result.status != 1 || result.out != "" {
		t.Errorf("it gave %+v", result)
	}
	contains(t, result.log, "cannot use --listen "+address)
	m.expectFiles(0)
}

func TestDemoData(t *testing.T) {
	url, keys := startDemo(t)
	d := &deployment{machine: newMachine(t), api: &process{url: url}, contract: loadContract(t, url)}
	role := func(name string) client { return client{d: d, key: keys[name]} }

	type account struct {
		Name  string
		Roles []string
		Keys  []struct{ ID string }
	}
	accounts := as[page[account]](role("admin").current("/accounts")).Items
	for _, name := range []string{"owner", "reviewer", "auditor", "analyst", "admin"} {
		if !slices.ContainsFunc(accounts, func(a account) bool {
			return a.Name == "Sample "+name && slices.Equal(a.Roles, []string{name}) &&
				strings.Contains(keys[name], a.Keys[0].ID)
		}) {
			t.Errorf("the key for %s is not that of an account with that role: %+v", name, accounts)
		}
	}

	statuses := map[string]int{}
	for _, l := range role("owner").links("") {
		statuses[l.Status]++
	}
	if statuses["active"] < 10 || statuses["blocked"] != 2 || statuses["disabled"] != 1 || statuses["expired"] != 1 {
		t.Errorf("the owner's links are %v", statuses)
	}
	for _, l := range role("auditor").links("") {
		if l.Code == "referral" {
			continue // It is erased, and is looked at below.
		}
		if !strings.HasPrefix(l.Title, "Sample: ") || !slices.Contains(l.Tags, "sample") ||
			!exampleURL.MatchString(l.URL) {
			t.Errorf("%+v is not plainly a sample", l)
		}
	}

	type totals struct {
		Clicks, BotClicks int
		ByDay             []struct{ Key string }
	}
	count := func(path string) totals { return as[totals](role("analyst").expect(http.StatusOK, "GET "+path, nil)) }
	all := count("/stats")
	if all.Clicks < 15_000 || all.Clicks > 25_000 || all.BotClicks == 0 || len(all.ByDay) < 30 || len(all.ByDay) > 31 {
		t.Errorf("the clicks are %+v", all)
	}
	history := role("owner").history("launch")
	const want = "LinkCreated LinkRetargeted LinkBlocked LinkUnblocked LinkRetargeted LinkDescribed"
	if got := typesOf(history); got != want {
		t.Fatalf("the history is %s", got)
	}
	stamp := func(at time.Time) string { return at.UTC().Format(time.RFC3339Nano) }
	for when, path := range map[string]string{
		"before a link was made": "/links/webinar/stats?to=" + stamp(role("owner").history("webinar")[0].At),
		"during a block":         "/links/launch/stats?from=" + stamp(history[2].At) + "&to=" + stamp(history[3].At),
		"after an expiry": "/links/early-bird/stats?from=" +
			stamp(role("owner").ok("GET /links/early-bird", nil).ExpiresAt),
		"in the future": "/stats?from=" + stamp(time.Now()),
	} {
		if got := count(path); got.Clicks+got.BotClicks != 0 {
			t.Errorf("there are clicks %s: %+v", when, got)
		}
	}

	reports := role("reviewer").current("/reports?status=open").text
	contains(t, reports, "parcel-fee", "sample-reporter@example.org", "discounts", "free-player", `"source":"rule"`)
	contains(t, role("reviewer").current("/sweeps").text, `"status":"finished"`)
	contains(t, role("reviewer").current("/holds").text, `"code":"survey"`, "Sample: a complaint")
	erased := role("auditor").expect(http.StatusOK, "GET /links/referral/history", nil).text
	contains(t, erased, "LinkErased", `"erased":["title","url"]`)
	lacks(t, erased, "a-persons-name", "Referral letter")
	open := as[page[struct{ Code string }]](role("reviewer").current("/appeals?status=open")).Items
	if len(open) != 1 || open[0].Code != "installer" {
		t.Errorf("the open appeals are %+v", open)
	}
	role("owner").make("/links/giveaway/appeals", object{"statement": "Sample: the terms are now on the page."})
}

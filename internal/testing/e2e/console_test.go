package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
)

// A visitor is signed in to the console with no browser, so it has no script, and sees each redirect.
type visitor struct {
	d      *deployment
	root   string
	cookie string
}

func (d *deployment) signIn(root, key string) (visitor, *http.Cookie) {
	d.t.Helper()
	v := visitor{d: d, root: d.api.url + root}
	cookies := v.post(http.StatusSeeOther, "/sign-in", "form=sign-in&key="+key).Cookies()
	if len(cookies) != 1 {
		d.t.Fatalf("signing in set %d cookies", len(cookies))
	}
	v.cookie = cookies[0].Name + "=" + cookies[0].Value
	return v, cookies[0]
}

func (v visitor) send(method, path, form string) answer {
	v.d.t.Helper()
	header := http.Header{"Cookie": {v.cookie}, "Content-Type": {"application/x-www-form-urlencoded"}}
	got := send(v.d.t, method, v.root+path, strings.NewReader(form), header)
	policy := got.Header.Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
		got.Header.Get("Cache-Control") != "no-store" {
		v.d.t.Errorf("%s has the headers %v", path, got.Header)
	}
	return got
}

func (v visitor) expect(status int, method, path, form string) answer {
	v.d.t.Helper()
	got := v.send(method, path, form)
	if got.StatusCode != status {
		v.d.t.Errorf("%s %s %.80s answered %d, want %d", method, path, form, got.StatusCode, status)
	}
	return got
}

func (v visitor) get(status int, path string) answer {
	v.d.t.Helper()
	return v.expect(status, http.MethodGet, path, "")
}

func (v visitor) post(status int, path, form string) answer {
	v.d.t.Helper()
	return v.expect(status, http.MethodPost, path, form)
}

func TestAConsoleSessionUnderABasePathOutlivesARestart(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_BASE_URL="+baseURL+"/go")
	if to := get(t, d.api.url+"/go/").Header.Get("Location"); to != "/go/console/" {
		t.Errorf("/ leads to %q", to)
	}
	v, cookie := d.signIn("/go/console", d.account("Owner", "owner").key)
	if cookie.Path != "/go/console" {
		t.Errorf("the cookie is %s", cookie)
	}
	d.api.stop()
	d.startAPI()
	v.root = d.api.url + "/console" // as from a proxy that strips the base path
	contains(t, v.get(http.StatusOK, "/links").text, `href="/go/console/assets/console.css`)
}

func TestTheRootCanLeadElsewhereThanToTheConsole(t *testing.T) {
	t.Parallel()
	embedded(t, "LINKLEDGER_ROOT_REDIRECT="+dinner).visit("/", http.StatusFound, dinner)
}

func TestTheConsoleOfAStackTellsOfAMissingWorkerAndKeepsAFormThroughAnOutage(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	v, _ := d.signIn("/console", adminKey)
	contains(t, get(t, d.redirects[0].url+"/console/").text, "not at this address")
	// Four projections and the click stream depend on a worker. The other parts stay current without one.
	const workerParts = 5
	awaitBehind := func(want int) {
		t.Helper()
		testlog.Eventually(t, "the worker's parts are in the expected state, and the rest are current", func() bool {
			status := v.get(http.StatusOK, "/status").text
			parts := strings.Count(status, `data-label="Lag"`)
			return parts >= workerParts && strings.Count(status, ">behind<") == want &&
				strings.Count(status, ">current<") == parts-want
		})
	}
	awaitBehind(0)
	d.worker.stop()
	d.visit("/"+d.admin.create(object{"url": lunch, "alias": "menu"}).Code, http.StatusFound, lunch)
	awaitBehind(workerParts)
	d.startWorker()
	awaitBehind(0)

	bringBack := d.store.takeDown()
	const form = "form=lifecycle&action=disable&reason=Typed+with+care"
	failed := v.post(http.StatusServiceUnavailable, "/links/menu", form)
	bringBack()
	kept := regexp.MustCompile(`name="reason"[^>]* value="([^"]*)"`).FindStringSubmatch(failed.text)
	if kept == nil || kept[1] != "Typed with care" {
		t.Errorf("the form kept %q in:\n%.2000s", kept, failed.text)
	}
}

package e2e

import (
	"archive/zip"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// releaseDir holds what the last release wrote. Its README says how that was made.
const releaseDir = "testdata/027b3f4"

// An installation is one folder of releaseDir: everything that the release left behind when it was stopped.
type installation struct {
	name      string
	fullStack bool
	// restored means that the release had itself restored this log, so its stores have seen two epochs.
	restored bool
}

var (
	onSQLite      = installation{name: "sqlite"}
	onFullStack   = installation{name: "stack", fullStack: true}
	installations = []installation{
		onSQLite,
		onFullStack,
		{name: "sqlite-restored", restored: true},
		{name: "stack-restored", fullStack: true, restored: true},
	}
)

// releaseAnswers is what the release said about an installation, with the secrets needed to ask again.
type releaseAnswers struct {
	AdminKey, ShopKey, RevokedKey string
	WebhookSecret                 string
	PublicKey                     string
	// KeyedCode is the link that keyedCreate made.
	KeyedCode string
	// Visits and Reads are by path. Stats are the reads that need the clicks.
	Visits       map[string]visitAnswer
	Reads, Stats map[string]any
	// Views are ClickHouse's answers, by query.
	Views map[string]string
}

type visitAnswer struct {
	Status   int
	Location string
}

func keyedCreate(shop client, url string) answer {
	body := object{"url": url, "title": "Once", "tags": []string{"print"}}
	return shop.call("POST /links", body, "Idempotency-Key", "order-1")
}

func TestTheLastReleasesStoresOpenWhole(t *testing.T) {
	t.Parallel()
	for _, old := range installations {
		t.Run(old.name, func(t *testing.T) {
			u := newUpgrade(t, old, old.fullStack)
			u.unpackDataFolder("linkledger-data")
			if old.fullStack {
				u.loadServers()
			}
			u.start()
			u.expectTheReleasesAnswers()
			u.expectTheReleasesFigures()
			u.expectTheReleasesClicks()
			u.expectTheSameSigningKey()
			for query, want := range u.want.Views {
				testlog.Eventually(t, query+" gives "+want, func() bool { return u.clickhouse.Query(query) == want })
			}

			// The first start may have added to the stores, and the second must accept what it added.
			u.stop()
			u.start()
			u.expectTheReleasesAnswers()
			u.expectWorkToGoOn()
			u.run("audit", "reconcile")
			saved := readFile(t, filepath.Join(u.dir, "linkledger-data", "admin-key"))
			if !strings.Contains(saved, u.admin.key) {
				t.Errorf("the admin key's file now holds %q", saved)
			}
			// A timer that wrote the release's backup must be able to replace it.
			u.run("backup", u.save("nightly.gz", readFile(t, u.file("backup.gz"))))
		})
	}
}

func TestTheLastReleasesBackupsRestoreWhole(t *testing.T) {
	t.Parallel()
	for _, old := range []installation{onSQLite, onFullStack} {
		for _, target := range []installation{onSQLite, onFullStack} {
			t.Run(old.name+" into "+target.name, func(t *testing.T) {
				u := newUpgrade(t, old, target.fullStack)
				u.unpackDataFolder("old")
				u.machine = u.with("LINKLEDGER_AUDIT_DIR=" + filepath.Join(u.dir, "old", "audit"))
				u.run("restore", u.file("backup.gz"))
				u.start()
				u.expectTheReleasesAnswers()
				if !old.fullStack { // A backup leaves out the clicks in ClickHouse.
					u.expectTheReleasesClicks()
				}
				u.expectTheSameSigningKey()
				u.admin.expect(http.StatusOK, "POST /webhooks/resume", nil)
				u.expectWorkToGoOn()
			})
		}
	}
}

// An upgrade is a deployment on what the release wrote.
type upgrade struct {
	*deployment
	old      installation
	want     releaseAnswers
	endpoint *webhookProxy
}

func newUpgrade(t *testing.T, old installation, fullStack bool) *upgrade {
	t.Helper()
	u := newEmptyUpgrade(t, old, fullStack)
	u.want = decode[releaseAnswers](t, readFile(t, u.file("answers.json")))
	// The data grows older with each run of the test, so nothing may be rolled up or purged for its age.
	u.machine = u.with("LINKLEDGER_CLICK_RETENTION=18000d", "LINKLEDGER_PURGE_DELETED_AFTER=0")
	return u
}

func newEmptyUpgrade(t *testing.T, old installation, fullStack bool) *upgrade {
	t.Helper()
	u := &upgrade{old: old, endpoint: newWebhookProxy(t)}
	// With no admin key in the settings, the one that the release's first start made is the only way in.
	u.deployment = newDeployment(t, []string{"LINKLEDGER_ADMIN_KEY=", "HTTP_PROXY=" + u.endpoint.URL})
	if fullStack {
		u.stack = &stack{
			store:      eventStore{url: services.Postgres(t)},
			dashboard:  services.Postgres(t),
			redis:      services.StartRedis(t),
			clickhouse: services.StartClickHouse(t),
		}
		u.machine = u.with(
			"LINKLEDGER_EVENT_STORE="+u.store.url, "LINKLEDGER_POSTGRES="+u.dashboard,
			"LINKLEDGER_REDIS="+u.redis.URL, "LINKLEDGER_CLICKHOUSE="+u.clickhouse.URL,
		)
	}
	return u
}

// file gives the full path of one of the installation's files.
func (u *upgrade) file(name string) string {
	u.t.Helper()
	path, err := filepath.Abs(filepath.Join(releaseDir, u.old.name, name))
	noError(u.t, err)
	return path
}

func (u *upgrade) unpackDataFolder(name string) {
	u.t.Helper()
	archive, err := zip.OpenReader(u.file("data.zip"))
	noError(u.t, err)
	defer archive.Close() //nolint:errcheck // It is only read.
	noError(u.t, os.CopyFS(filepath.Join(u.dir, name), archive))
}

// start leaves the worker until last, so that the other roles meet the stores as the release left them.
func (u *upgrade) start() {
	u.t.Helper()
	u.redirects = nil
	if u.stack != nil {
		u.startRedirect()
	}
	u.startAPI()
	u.admin.key = u.want.AdminKey
	if u.stack != nil {
		u.startWorker()
	}
}

func (u *upgrade) stop() {
	u.t.Helper()
	u.api.stop()
	if u.stack != nil {
		u.redirects[0].stop()
		u.worker.stop()
	}
}

func (u *upgrade) client(key string) client { return client{d: u.deployment, key: key} }

// look visits without counting as a click.
func (u *upgrade) look(path string) visitAnswer {
	got := send(u.t, http.MethodHead, u.redirects[0].url+path, nil, nil)
	return visitAnswer{Status: got.StatusCode, Location: got.Header.Get("Location")}
}

func (u *upgrade) expectTheReleasesAnswers() {
	u.t.Helper()
	for _, p := range []*process{u.api, u.redirects[0]} {
		if got := get(u.t, p.url+"/readyz"); got.StatusCode != http.StatusOK {
			u.t.Errorf("/readyz answered %d: %s", got.StatusCode, got.text)
		}
	}
	for path, want := range u.want.Visits {
		if got := u.look(path); got != want {
			u.t.Errorf("a visit to %s got %v, and from the release %v", path, got, want)
		}
	}
	u.expectReads(u.want.Reads)
	u.client(u.want.RevokedKey).expect(http.StatusUnauthorized, "GET /accounts/me", nil)

	shop := u.client(u.want.ShopKey)
	repeated := keyedCreate(shop, lunch)
	if repeated.StatusCode != http.StatusCreated || as[link](repeated).Code != u.want.KeyedCode {
		u.t.Errorf("repeating the create of %s answered %d: %s", u.want.KeyedCode, repeated.StatusCode, repeated.text)
	}
	contains(u.t, keyedCreate(shop, dinner).text, "idempotency-key-reused")
}

func (u *upgrade) expectTheReleasesClicks() {
	u.t.Helper()
	u.admin.awaitStats("/stats", releaseClicks, releaseBotClicks)
	u.expectReads(u.want.Stats)
}

func (u *upgrade) expectReads(reads map[string]any) {
	u.t.Helper()
	for path, want := range reads {
		var got answer
		// On a busy machine a list may honestly come without its totals.
		testlog.Eventually(u.t, path+" has its totals", func() bool {
			got = u.admin.current(path)
			return !strings.Contains(got.text, `"clickTotals":"unavailable"`)
		})
		if difference := firstDifference(path, as[any](got), want); difference != "" {
			u.t.Error(difference)
		}
	}
}

// firstDifference compares two decoded JSON values. An object may have gained fields, as the API's docs allow.
func firstDifference(path string, got, want any) string {
	gotObject, gotIsObject := got.(map[string]any)
	wantObject, wantIsObject := want.(map[string]any)
	gotList, _ := got.([]any)
	wantList, _ := want.([]any)
	switch {
	case gotIsObject && wantIsObject:
		for name, value := range wantObject {
			if difference := firstDifference(path+"."+name, gotObject[name], value); difference != "" {
				return difference
			}
		}
	case len(wantList) > 0 && len(gotList) == len(wantList):
		for i, item := range wantList {
			if difference := firstDifference(fmt.Sprintf("%s[%d]", path, i), gotList[i], item); difference != "" {
				return difference
			}
		}
	case !reflect.DeepEqual(got, want):
		return fmt.Sprintf("%s is %v, and the release gave %v", path, got, want)
	}
	return ""
}

// expectTheSameSigningKey checks old and new proofs with the key that an auditor fetched from the release.
func (u *upgrade) expectTheSameSigningKey() {
	u.t.Helper()
	audit := func(args ...string) string { return u.audit(append(args, "--key", u.admin.key)...) }
	verify := func(args ...string) string {
		return u.run(append([]string{"audit", "verify", "--public-key", u.want.PublicKey}, args...)...)
	}
	if key := strings.TrimSpace(audit("key")); key != u.want.PublicKey {
		u.t.Errorf("the public key is %s, and was %s", key, u.want.PublicKey)
	}
	testlog.Eventually(u.t, "the audit tree is current", func() bool {
		return u.admin.call("GET /audit/checkpoint", nil).StatusCode != http.StatusServiceUnavailable
	})
	checkpoint := u.save("checkpoint", audit("checkpoint"))
	log := u.save("log", audit("export"))
	verify("--log", log, "--checkpoint", checkpoint)
	verify("--log", log, "--checkpoint", u.file("checkpoint"))
	verify("--log", u.file("log.jsonl"), "--checkpoint", u.file("checkpoint"))
	contains(u.t, verify("--evidence", u.file("evidence.json")), "LinkCreated", "LinkRetargeted", dinner)
	contains(u.t, verify("--evidence", u.save("evidence", audit("evidence", "menu"))), "LinkRetargeted", dinner)
}

// expectWorkToGoOn makes a link. The webhook must get the one event that the release owed it, that link, and no more.
func (u *upgrade) expectWorkToGoOn() {
	u.t.Helper()
	code := u.client(u.want.ShopKey).create(object{"url": dinner}).Code
	if _, issued := u.want.Visits["/"+code]; issued {
		u.t.Errorf("%s was issued twice", code)
	}
	u.visit("/"+code, http.StatusFound, dinner)
	u.admin.awaitStats("/links/"+code+"/stats", 0, 1)

	secret, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(u.want.WebhookSecret, "whsec_"))
	noError(u.t, err)
	var delivered []string
	for _, got := range u.endpoint.await(u.t, code) {
		mac := hmac.New(sha256.New, secret)
		mac.Write([]byte(got.header.Get("Webhook-Id") + "." + got.header.Get("Webhook-Timestamp") + "." + got.body))
		contains(u.t, got.header.Get("Webhook-Signature"), base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		delivered = append(delivered, decode[struct{ Data struct{ Code string } }](u.t, got.body).Data.Code)
	}
	// A stop may cut off a delivery, which is then made again.
	if want := []string{"undelivered", code}; !slices.Equal(slices.Compact(delivered), want) {
		u.t.Errorf("the webhook was told of %v, want %v", delivered, want)
	}
}

// A webhookProxy takes the deliveries of a webhook whose address is fixed in a recorded log. The server is told
// that it is its HTTP proxy, so it can be on any port, and the address itself is never looked up.
type webhookProxy struct {
	*httptest.Server
	refusing atomic.Bool

	mu       sync.Mutex
	accepted []delivery
}

func newWebhookProxy(t *testing.T) *webhookProxy {
	t.Helper()
	p := &webhookProxy{}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil || p.refusing.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.accepted = append(p.accepted, delivery{request.Header, string(body)})
	}))
	t.Cleanup(p.Close)
	return p
}

// await waits for an event about a link, and gives every delivery so far.
func (p *webhookProxy) await(t testing.TB, code string) (all []delivery) {
	t.Helper()
	testlog.Eventually(t, "the webhook is told of "+code, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		all = slices.Clone(p.accepted)
		return slices.ContainsFunc(all, func(d delivery) bool { return strings.Contains(d.body, `"`+code+`"`) })
	})
	return all
}

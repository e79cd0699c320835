package e2e

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

var releaseBinary = flag.String("release", "", "the binary with which TestRecordARelease writes "+releaseDir)

// The clicks of each installation: a daily total, single clicks that were stored, and the last ones before the stop.
const (
	rolledUpClicks, storedClicks, lastClicks = 40, 3, 4

	releaseClicks    = rolledUpClicks + storedClicks + lastClicks
	releaseBotClicks = 1
)

// TestRecordARelease makes the files that the upgrade tests read. Run it alone, since it changes which binary runs.
func TestRecordARelease(t *testing.T) {
	if *releaseBinary == "" {
		t.Skip("it writes test data, and only when given -release")
	}
	binary, watchedBinary = *releaseBinary, *releaseBinary
	for _, old := range installations {
		t.Run(old.name, func(t *testing.T) {
			u := newEmptyUpgrade(t, old, old.fullStack)
			noError(t, os.RemoveAll(u.file("")))
			noError(t, os.MkdirAll(u.file(""), 0o755))
			u.start()
			u.want.AdminKey = strings.TrimSpace(readFile(t, filepath.Join(u.dir, "linkledger-data", "admin-key")))
			u.admin.key = u.want.AdminKey
			u.makeLinksInEachState()
			u.moderate()
			u.awaitWebhook()
			owner := u.admin.ok("GET /links/menu", nil).Owner
			u.stop()
			u.addOldClicks(owner)
			if old.restored {
				u.restoreIntoANewLog()
			}
			u.start()
			u.click(storedClicks)
			u.redirects[0].click(http.MethodGet, "/menu", "User-Agent", "Slackbot-LinkExpanding 1.0")
			u.admin.awaitStats("/stats", rolledUpClicks+storedClicks, releaseBotClicks)
			u.recordProofs()
			u.stopWithWorkLeft()
			u.recordStores()
			u.start()
			u.recordAnswers()
		})
	}
}

func (u *upgrade) record(name, content string) {
	u.t.Helper()
	noError(u.t, os.WriteFile(u.file(name), []byte(content), 0o644))
}

func (u *upgrade) makeLinksInEachState() {
	hook := u.admin.expect(http.StatusCreated, "POST /webhooks", object{"url": "http://hooks.invalid/in"})
	u.want.WebhookSecret = as[struct{ Secret string }](hook).Secret
	shop := u.account("Shop", "owner")
	u.want.ShopKey = shop.key
	issued := u.admin.expect(http.StatusCreated, "POST /accounts/"+shop.id+"/keys", object{"label": "spare"})
	spare := as[struct{ ID, Key string }](issued)
	u.admin.call("DELETE /accounts/"+shop.id+"/keys/"+spare.ID, nil)
	u.want.RevokedKey = spare.Key

	u.want.KeyedCode = as[link](keyedCreate(shop, lunch)).Code
	shop.create(object{"url": "https://bücher.example/ä b?q=1&r=%2F#top"})
	shop.create(object{"url": lunch, "alias": "permanent", "permanent": true})
	shop.create(object{"url": lunch, "alias": "expiring", "expiresAt": "2099-01-01T00:00:00Z"})
	shop.create(object{"url": lunch, "alias": "expired", "expiresAt": time.Now().Add(2 * time.Second)})
	for _, alias := range []string{"menu", "disabled", "deleted", "purged", "blocked", "unblocked", "reported"} {
		shop.create(object{"url": lunch + "?utm_source=" + alias, "alias": alias})
	}
	shop.ok("PATCH /links/menu", object{"url": dinner, "title": "Käse & <wine>", "tags": []string{"food", "print"}})
	shop.ok("POST /links/disabled/disable", object{"reason": "Sold out"})
	shop.ok("DELETE /links/deleted", nil)
	shop.ok("POST /links/purged/purge", nil)
	shop.expect(http.StatusOK, "POST /bulk/imports", object{"links": []object{{"url": lunch, "code": "imported"}}})
	testlog.Eventually(u.t, "the expiry is recorded", func() bool { return len(shop.history("expired")) == 2 })
}

func (u *upgrade) moderate() {
	shop, desk, anyone := u.client(u.want.ShopKey), u.account("Desk", "reviewer"), u.client("")
	desk.ok("POST /links/blocked/block", object{"reason": "Court order", "ground": "law", "note": "Case 7"})
	decided := anyone.make("/reports", object{"link": "blocked", "reason": "It asks for my PIN"})
	desk.expect(http.StatusOK, "POST /reports/"+decided+"/decision", object{"outcome": "blocked", "reason": "Phishing"})
	shop.make("/links/blocked/appeals", object{"statement": "It is my real shop"})
	desk.ok("POST /links/unblocked/block", object{"reason": "Spam"})
	desk.ok("POST /links/unblocked/unblock", object{"reason": "A mistake"})
	anyone.make("/reports", object{"link": "reported", "reason": "Spam", "contact": "tipster@example.net"})
	erased := anyone.make("/reports", object{"link": "reported", "reason": "Scam", "contact": "shy@example.net"})
	desk.call("DELETE /reports/"+erased+"/contact", nil)
	desk.make("/rules", object{"domain": "bad.example", "reason": "Malware"})

	spammer := u.account("Spammer", "owner")
	spammer.create(object{"url": "https://spam.example/", "alias": "swept"})
	desk.expect(http.StatusOK, "POST /accounts/"+spammer.id+"/suspend", object{"reason": "Spam"})
	desk.call("POST /sweeps", object{"account": spammer.id, "reason": "Spam"})
	testlog.Eventually(u.t, "the sweep has blocked the link", func() bool {
		return u.look("/swept").Status == http.StatusUnavailableForLegalReasons
	})
	testlog.Eventually(u.t, "the sweep is over", func() bool {
		return !strings.Contains(u.admin.current("/sweeps").text, `"running"`)
	})
}

func (u *upgrade) awaitWebhook() {
	testlog.Eventually(u.t, "the webhook has passed the whole log", func() bool {
		return strings.Contains(u.admin.call("GET /webhooks", nil).text, `"behind":0`)
	})
}

// addOldClicks has the release store a daily total, which visits would take a month to become.
// It restores the clicks of a backup to which that total was added.
func (u *upgrade) addOldClicks(owner string) {
	u.run("backup", "template.gz")
	packed, err := gzip.NewReader(strings.NewReader(readFile(u.t, filepath.Join(u.dir, "template.gz"))))
	noError(u.t, err)
	text, err := io.ReadAll(packed)
	noError(u.t, err)
	lines := slices.Collect(strings.Lines(string(text)))
	trailer := decode[map[string]object](u.t, lines[len(lines)-1])
	body := strings.Join(slices.DeleteFunc(lines, func(line string) bool {
		return !strings.HasPrefix(line, `{"header"`) && !strings.HasPrefix(line, `{"event"`)
	}), "")
	body += `{"boundary":"2026-02-01T00:00:00Z"}` + "\n"
	body += fmt.Sprintf(`{"total":{"code":"menu","day":"2026-01-15T00:00:00Z","owner":%q,"count":%d}}`+"\n",
		owner, rolledUpClicks)
	digest := sha256.Sum256([]byte(body))
	trailer["trailer"] = object{
		"events": trailer["trailer"]["events"],
		"totals": 1,
		"sha256": hex.EncodeToString(digest[:]),
	}

	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	_, err = io.WriteString(packer, body)
	noError(u.t, err)
	noError(u.t, json.NewEncoder(packer).Encode(trailer))
	noError(u.t, packer.Close())
	u.run("restore", u.save("clicks.gz", file.String()), "--only-clicks")
}

// restoreIntoANewLog loses the log and restores it. On the full stack, every other store stays as it is.
func (u *upgrade) restoreIntoANewLog() {
	u.run("backup", "earlier.gz")
	if u.stack != nil {
		u.store.url = services.Postgres(u.t)
		u.machine = u.with("LINKLEDGER_EVENT_STORE=" + u.store.url)
	} else {
		files, err := filepath.Glob(filepath.Join(u.dir, "linkledger-data", "events.db*"))
		noError(u.t, err)
		for _, file := range files {
			noError(u.t, os.Remove(file))
		}
	}
	u.run("restore", "earlier.gz")
}

func (u *upgrade) click(times int) {
	for range times {
		u.redirects[0].click(http.MethodGet, "/menu", "Referer", "https://news.example/today")
	}
}

func (u *upgrade) recordProofs() {
	u.want.PublicKey = strings.TrimSpace(u.audit("key", "--key", u.admin.key))
	u.record("evidence.json", u.audit("evidence", "menu", "--key", u.want.ShopKey))
	u.record("checkpoint", u.audit("checkpoint", "--key", u.admin.key))
	u.record("log.jsonl", u.audit("export", "--key", u.admin.key))
}

// stopWithWorkLeft leaves the webhook owed one event. On the full stack the worker stops first,
// so every read model is behind, and the last clicks are still in Redis's stream.
func (u *upgrade) stopWithWorkLeft() {
	u.awaitWebhook()
	u.endpoint.refusing.Store(true)
	if u.stack != nil {
		u.awaitProjections()
		u.worker.stop()
	}
	u.client(u.want.ShopKey).create(object{"url": lunch, "alias": "undelivered"})
	u.click(lastClicks)
	u.stop()
}

func (u *upgrade) recordStores() {
	var archive bytes.Buffer
	packer := zip.NewWriter(&archive)
	noError(u.t, packer.AddFS(os.DirFS(filepath.Join(u.dir, "linkledger-data"))))
	noError(u.t, packer.Close())
	u.record("data.zip", archive.String())
	if u.stack != nil {
		u.dumpServers()
	}
	u.run("backup", u.file("backup.gz"))
}

func (u *upgrade) recordAnswers() {
	u.admin.awaitStats("/stats", releaseClicks, releaseBotClicks)
	read := func(paths ...string) map[string]any {
		answers := map[string]any{}
		for _, path := range paths {
			answers[path] = as[any](u.admin.current(path))
		}
		return answers
	}
	paths := []string{"/accounts", "/reports", "/reports?status=blocked", "/appeals", "/rules", "/sweeps"}
	u.want.Visits = map[string]visitAnswer{"/never-issued": u.look("/never-issued")}
	for _, listed := range slices.Concat(u.admin.links(""), []link{{Code: "deleted"}, {Code: "purged"}}) {
		u.want.Visits["/"+listed.Code] = u.look("/" + listed.Code)
		paths = append(paths, "/links/"+listed.Code, "/links/"+listed.Code+"/history")
	}
	u.want.Reads = read(paths...)
	u.want.Stats = read("/stats", "/links/menu/stats", "/links", "/links?tag=print", "/links?q=käse")
	if u.stack != nil {
		u.awaitProjections()
		u.want.Views = map[string]string{}
		for _, query := range []string{
			"SELECT code, revision, status, destination_host, utm_source FROM links ORDER BY code",
			"SELECT code, day, sum(clicks), sum(bot_clicks) FROM clicks_daily GROUP BY code, day ORDER BY code, day",
			"SELECT count() FROM clicks",
			"SELECT count() FROM link_versions",
		} {
			u.want.Views[query] = u.clickhouse.Query(query)
		}
	}
	answers, err := json.MarshalIndent(u.want, "", " ")
	noError(u.t, err)
	u.record("answers.json", string(answers)+"\n")
}

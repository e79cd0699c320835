package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

type signingKey struct {
	PublicKey, Reason string
	Current           bool
}

func (c client) signingKeys() []signingKey {
	c.d.t.Helper()
	return as[page[signingKey]](c.expect(http.StatusOK, "GET /audit/keys", nil)).Items
}

// adminsPage gives a page of the console, as an admin sees it.
func (d *deployment) adminsPage(path string) string {
	d.t.Helper()
	admin, _ := d.signIn("/console", d.admin.key)
	return admin.get(http.StatusOK, path).text
}

// copyFolder gives the path of a new copy of a folder.
func copyFolder(t testing.TB, from string) string {
	t.Helper()
	to := filepath.Join(t.TempDir(), "copy")
	noError(t, os.CopyFS(to, os.DirFS(from)))
	return to
}

func TestOnlyTheRecordedKeySigns(t *testing.T) {
	t.Parallel()
	for name, newStore := range eventStores {
		t.Run(name, func(t *testing.T) {
			shared, other := t.TempDir(), filepath.Join(t.TempDir(), "other")
			d := newDeployment(t, []string{
				"LINKLEDGER_EVENT_STORE=" + newStore(t).url, "LINKLEDGER_POSTGRES=" + services.Postgres(t),
				"LINKLEDGER_CLICKS=off", "LINKLEDGER_AUDIT_DIR=" + shared,
			})
			d.stack = &stack{}
			d.startAPI()
			signing := d.api
			d.admin.create(object{"url": lunch, "alias": "menu"})
			key := strings.TrimSpace(d.audit("key"))

			d.worker = d.serve("--roles=worker", "--audit-dir", other)
			console, _ := d.signIn("/console", adminKey)
			testlog.Eventually(t, "the api's status page tells of the worker", func() bool {
				return strings.Contains(console.get(http.StatusOK, "/status").text, "A worker refuses to sign")
			})
			evidence := d.save("evidence", d.audit("evidence", "menu"))
			d.run("audit", "verify", "--public-key", key, "--evidence", evidence)

			d.api = d.serve("--roles=api", "--audit-dir", other)
			d.admin.create(object{"url": lunch})
			contains(t, d.audit("export"), "SigningKeySet")
			contains(t, d.audit("key"), key)
			for _, route := range []string{"GET /audit/checkpoint", "GET /links/menu/evidence"} {
				refusal := d.admin.expect(http.StatusConflict, route, nil).text
				contains(t, refusal, "signing-key-missing", key, "--audit-dir", "audit change-key")
			}
			contains(t, d.adminsPage("/status"), "does not hold", "audit change-key")
			for p, want := range map[*process]float64{signing: 0, d.worker: 1, d.api: 1} {
				if got := p.metric("audit_key_missing"); got != want {
					t.Errorf("audit_key_missing is %v, want %v", got, want)
				}
			}
			if _, err := os.Stat(other); err == nil {
				t.Error("a process without the key made a folder for one")
			}

			// Putting the key in place needs no restart.
			noError(t, os.Rename(copyFolder(t, shared), other))
			d.run("audit", "verify", "--public-key", key, "--evidence", d.save("evidence", d.audit("evidence", "menu")))
			if got := d.worker.metric("audit_key_missing"); got != 0 {
				t.Errorf("with the key back, audit_key_missing is %v", got)
			}
		})
	}
}

func TestChangingTheKeyIsRecordedAndEarlierProofsStand(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	shop := d.account("Shop", "owner")
	shop.create(object{"url": lunch, "alias": "menu"})
	first := strings.TrimSpace(d.audit("key"))
	before := d.save("before", d.audit("checkpoint"))
	evidence := d.save("evidence", d.audit("evidence", "menu"))

	d.admin.expect(http.StatusUnprocessableEntity, "POST /audit/change-key", nil)
	d.admin.expect(http.StatusUnprocessableEntity, "POST /audit/change-key", object{"reason": "x", "publicKey": "mine"})
	changes := together(3, func(int) string {
		body := object{"reason": "A laptop was stolen"}
		changed := d.admin.expect(http.StatusOK, "POST /audit/change-key", body, "Idempotency-Key", "change-1")
		return as[signingKey](changed).PublicKey
	})
	second := strings.TrimSpace(d.audit("key"))
	keys := d.admin.signingKeys()
	if len(keys) != 2 || keys[0] != (signingKey{PublicKey: first}) ||
		keys[1] != (signingKey{PublicKey: second, Reason: "A laptop was stolen", Current: true}) {
		t.Fatalf("the keys are %+v", keys)
	}
	if changes[0] != second || changes[1] != second || changes[2] != second {
		t.Errorf("the changes answered %v, and the key is %s", changes, second)
	}
	if seen := shop.signingKeys(); len(seen) != 2 || seen[1].Reason != "" {
		t.Errorf("an owner sees %+v", seen)
	}
	contains(t, d.audit("keys"), first, second, "replaced", "A laptop was stolen")
	contains(t, d.audit("events", "--type=SigningKeySet"), second, "admin", "A laptop was stolen")
	contains(t, d.adminsPage("/audit"), `id="keys"`, "A laptop was stolen")

	after := d.save("after", d.audit("checkpoint"))
	log := d.save("log", d.audit("export"))
	d.run("audit", "verify", "--public-key", first, "--evidence", evidence)
	d.run("audit", "verify", "--public-key", second, "--evidence", d.save("new", d.audit("evidence", "menu")))
	d.run("audit", "verify", "--public-key", first, "--public-key", second,
		"--log", log, "--checkpoint", before, "--checkpoint", after)
	wrongKey := d.try("audit", "verify", "--public-key", first, "--log", log, "--checkpoint", after)
	if wrongKey.status != 1 {
		t.Errorf("the earlier key verified a later checkpoint: %+v", wrongKey)
	}
	contains(t, wrongKey.log, "NOT VERIFIED", "audit keys")
}

// A diskLoss is what remains of an installation whose disk was lost some time after its backup.
type diskLoss struct {
	backup, key string
	// The checkpoints are an auditor's, from before the backup and from after it. So are the copies of the folder.
	earlierCheckpoint, laterCheckpoint string
	olderFolder, newerFolder           string
}

// loseDisk runs atLast when the later checkpoint has been fetched, just before the loss.
func loseDisk(t *testing.T, atLast func(*deployment)) diskLoss {
	t.Helper()
	d := embedded(t)
	folder := filepath.Join(d.dir, "linkledger-data", "audit")
	d.admin.create(object{"url": lunch, "alias": "menu"})
	loss := diskLoss{backup: filepath.Join(d.dir, "backup"), key: strings.TrimSpace(d.audit("key"))}
	loss.earlierCheckpoint = filepath.Join(d.dir, d.save("earlier", d.audit("checkpoint")))
	loss.olderFolder = copyFolder(t, folder)
	d.run("backup", loss.backup)
	d.admin.create(object{"url": dinner, "alias": "lost"})
	loss.laterCheckpoint = filepath.Join(d.dir, d.save("later", d.audit("checkpoint")))
	atLast(d)
	d.api.stop()
	loss.newerFolder = folder
	awaitNextSecond()
	return loss
}

// awaitNextSecond makes what follows later than any checkpoint so far, whose times are whole seconds.
func awaitNextSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }

func (l diskLoss) restore(t *testing.T, folder string) *deployment {
	t.Helper()
	d := newDeployment(t, []string{"LINKLEDGER_AUDIT_DIR=" + folder})
	d.run("restore", l.backup)
	d.startAPI()
	d.visit("/menu", http.StatusFound, lunch)
	return d
}

// expectUnverified checks an export against checkpoints, one of which must fail, and gives the explanation.
func (l diskLoss) expectUnverified(d *deployment, export string, checkpoints ...string) string {
	d.t.Helper()
	args := []string{"audit", "verify", "--public-key", l.key, "--log", d.save("log", export)}
	for _, checkpoint := range checkpoints {
		args = append(args, "--checkpoint", checkpoint)
	}
	got := d.try(args...)
	if got.status != 1 || got.out != "" || !strings.Contains(got.log, "NOT VERIFIED") {
		d.t.Errorf("verifying gave %+v", got)
	}
	return got.log
}

func TestAnAuditorCanTellARestoreFromTampering(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many servers, one after another")
	}
	t.Parallel()
	loss := loseDisk(t, func(*deployment) {})
	const explained, unexplained = "can explain the loss of events after the first", "does not explain it"

	t.Run("with an older audit folder", func(t *testing.T) {
		d := loss.restore(t, loss.olderFolder)
		d.audit("acknowledge", "--reason", "The disk died")
		again := d.admin.expect(http.StatusConflict, "POST /audit/acknowledge", object{"reason": "Again"})
		contains(t, again.text, "no-break")
		awaitNextSecond()
		d.admin.create(object{"url": lunch + "/afterwards"})
		fresh := d.save("fresh", d.audit("checkpoint"))
		export := d.audit("export")

		said := loss.expectUnverified(d, export, loss.laterCheckpoint)
		contains(t, said, "records a restore", explained, "add an earlier --checkpoint")
		contains(t, said, "The disk died", "No checkpoint")
		said = loss.expectUnverified(d, export, loss.earlierCheckpoint, loss.laterCheckpoint, fresh)
		contains(t, said, explained, "An earlier checkpoint shows")
		lacks(t, said, unexplained, "No checkpoint")
		held := d.run("audit", "verify", "--public-key", loss.key,
			"--log", "log", "--checkpoint", loss.earlierCheckpoint)
		contains(t, held, "Verified", "records a restore")

		changedBefore := strings.Replace(export, lunch, dinner, 1)
		changedAfter := strings.Replace(export, "/afterwards", "/elsewhere", 1)
		for _, said := range []string{
			loss.expectUnverified(d, changedBefore, loss.earlierCheckpoint),
			loss.expectUnverified(d, changedBefore, loss.earlierCheckpoint, loss.laterCheckpoint),
			loss.expectUnverified(d, changedAfter, fresh),
		} {
			contains(t, said, "records a restore", unexplained)
			lacks(t, said, explained)
		}
	})

	t.Run("with a newer audit folder", func(t *testing.T) {
		d := loss.restore(t, loss.newerFolder)
		refusal := d.admin.expect(http.StatusConflict, "GET /audit/checkpoint", nil).text
		contains(t, refusal, "past-changed", "a restore at")
		d.audit("change-key", "--reason", "A new key must not hide the break")
		contains(t, d.admin.expect(http.StatusConflict, "GET /audit/checkpoint", nil).text, "past-changed")
		d.audit("acknowledge", "--reason", "The disk died")
		d.admin.expect(http.StatusConflict, "POST /audit/acknowledge", object{"reason": "Again"})
		root := strings.Split(readFile(t, loss.laterCheckpoint), "\n")[2]
		contains(t, d.audit("export"), root)
	})

	t.Run("with no audit folder", func(t *testing.T) {
		folder := t.TempDir()
		d := loss.restore(t, folder)
		contains(t, d.admin.expect(http.StatusConflict, "GET /audit/checkpoint", nil).text, "signing-key-missing")
		if strays, _ := filepath.Glob(filepath.Join(folder, "key*")); len(strays) > 0 {
			t.Errorf("the folder has %v", strays)
		}
		contains(t, loss.expectUnverified(d, d.audit("export"), loss.laterCheckpoint), explained)
		key := strings.TrimSpace(d.audit("change-key", "--reason", "The key went with the disk"))
		d.audit("acknowledge", "--reason", "The disk died")
		d.run("audit", "verify", "--public-key", key, "--evidence", d.save("evidence", d.audit("evidence", "menu")))
	})
}

func TestARestoreDoesNotBringBackAReplacedKey(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many servers, one after another")
	}
	t.Parallel()
	var newer string
	loss := loseDisk(t, func(d *deployment) {
		newer = strings.TrimSpace(d.audit("change-key", "--reason", "It leaked"))
	})
	d := loss.restore(t, loss.newerFolder)
	contains(t, d.admin.expect(http.StatusConflict, "GET /audit/checkpoint", nil).text, "signing-key-missing")
	contains(t, d.try("audit", "change-key", "--reason", "Again", "--server", d.api.url).log, newer, "--use")
	d.audit("change-key", "--reason", "As before the restore", "--use", newer)
	d.audit("acknowledge", "--reason", "The disk died")
	d.run("audit", "verify", "--public-key", newer, "--evidence", d.save("evidence", d.audit("evidence", "menu")))
}

// recoverFromOldCopy makes a link, runs atLast, and then loses that link and recovers.
func (d *deployment) recoverFromOldCopy(atLast func()) {
	d.t.Helper()
	d.api.stop()
	events := filepath.Join("linkledger-data", "events.db")
	oldCopy := readFile(d.t, filepath.Join(d.dir, events))
	d.startAPI()
	d.admin.create(object{"url": dinner, "alias": "lost"})
	d.admin.current("/links")
	atLast()
	d.api.stop()
	d.save(events, oldCopy)
	awaitNextSecond()

	d.run("recover", "--reason", "An old copy was put back")
	d.startAPI()
}

func TestAnAuditorCanTellARecoveryFromTampering(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many servers, one after another")
	}
	t.Parallel()
	d := embedded(t)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	loss := diskLoss{key: strings.TrimSpace(d.audit("key"))}
	earlier := d.save("earlier", d.audit("checkpoint"))
	var later string
	d.recoverFromOldCopy(func() { later = d.save("later", d.audit("checkpoint")) })
	refusal := d.admin.expect(http.StatusConflict, "GET /audit/checkpoint", nil).text
	contains(t, refusal, "past-changed", "a recovery at")
	lacks(t, refusal, "An old copy")
	d.audit("acknowledge", "--reason", "See the recovery")
	said := loss.expectUnverified(d, d.audit("export"), earlier, later)
	contains(t, said, "records a recovery", "An old copy was put back", "can explain", "An earlier checkpoint shows")
}

func TestTheLastReleasesBackupNamesItsKey(t *testing.T) {
	t.Parallel()
	u := newUpgrade(t, onSQLite, false)
	u.run("restore", u.file("backup.gz"))
	u.start()
	u.expectTheReleasesAnswers()
	refusal := u.admin.expect(http.StatusConflict, "GET /links/menu/evidence", nil).text
	contains(t, refusal, "signing-key-missing", u.want.PublicKey)
	log := u.save("log", u.audit("export", "--key", u.admin.key))
	u.run("audit", "verify", "--public-key", u.want.PublicKey, "--log", log, "--checkpoint", u.file("checkpoint"))

	u.unpackDataFolder("old")
	noError(t, os.Rename(filepath.Join(u.dir, "old", "audit"), filepath.Join(u.dir, "linkledger-data", "audit")))
	u.expectTheSameSigningKey()
}

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

const noKeyFile = "LINKLEDGER_ENCRYPTION_KEY_FILE="

// expectKeyRefusal runs a command that must fail for want of a key.
func (m machine) expectKeyRefusal(args ...string) {
	m.t.Helper()
	got := m.try(args...)
	if got.status != 1 {
		m.t.Errorf("%v exited with %d: %s%s", args, got.status, got.out, got.log)
	}
	contains(m.t, got.log, keyFileFlag)
}

// restoredWith serves a backup from a new folder. It restores with one file of keys, and serves with another.
func restoredWith(t *testing.T, backup, restoring, serving string) *deployment {
	t.Helper()
	d := newDeployment(t, []string{serving})
	d.with(restoring).run("restore", backup)
	d.startAPI()
	return d
}

func TestAMissingOrWrongKeyIsRefused(t *testing.T) {
	t.Parallel()
	key := newEncryptionKey(t)
	right := keyFile(t, key)
	for name, newStore := range map[string]func(testing.TB) eventStore{
		"embedded": nil, "postgres": postgresStore, "esdb adapter": adapterStore,
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployment(t, []string{right})
			if newStore != nil {
				d.machine = d.with("LINKLEDGER_EVENT_STORE=" + newStore(t).url)
			}
			d.startAPI()
			d.admin.create(object{"url": lunch, "alias": "menu"})
			backup, _ := d.backUp()
			d.api.stop()

			empty := newMachine(t)
			for _, setting := range []string{
				noKeyFile, keyFile(t, newEncryptionKey(t)), keyFile(t), keyFile(t, key[:len(key)-1]),
				right + ".missing",
			} {
				d.with(setting).expectKeyRefusal(serveOnFreePorts()...)
				d.with(setting).expectKeyRefusal("backup", "refused")
				empty.with(setting).expectKeyRefusal("restore", backup)
			}
			if _, err := os.Stat(filepath.Join(d.dir, "refused")); err == nil {
				t.Error("a refused backup left a file")
			}

			// The refusals changed nothing: no wrong key was taken up, and no restore was begun.
			d.startAPI()
			d.visit("/menu", http.StatusFound, lunch)
			empty.with(right).run("restore", backup)
		})
	}
}

func TestTurningEncryptionOnSealsWhatFollowsAndARestoreSealsTheRest(t *testing.T) {
	t.Parallel()
	keys := keyFile(t, newEncryptionKey(t))
	d := embedded(t)
	c := d.openCast()
	early := c.plant("early")
	proofs := d.keepProofs("early")
	plainBackup, _ := d.backUp()
	d.api.stop()

	d.machine = d.with(keys)
	d.startAPI()
	late := c.plant("late")
	early.expectFound(live, true)
	d.expectSealed(late.markers)
	d.stores().expectAll(t, theLog, early.markers.without("contact"))
	proofs.expectToStand(d)
	backup, _ := d.backUp()
	d.api.stop()
	d.with(noKeyFile).expectKeyRefusal(serveOnFreePorts()...)

	for _, file := range []string{backup, plainBackup} {
		restored := restoredWith(t, file, keys, keys)
		restored.expectSealed(early.markers)
		restored.visit("/early", http.StatusFound, early.url)
		proofs.verify("--log", proofs.save("new log", restored.audit("export")), "--checkpoint", "checkpoint")
		restored.api.stop()
		restored.with(noKeyFile).expectKeyRefusal(serveOnFreePorts()...)
	}
}

func TestAnOldKeyIsNeededUntilABackupIsRestored(t *testing.T) {
	t.Parallel()
	oldKey, newKey := newEncryptionKey(t), newEncryptionKey(t)
	onlyOld, onlyNew := keyFile(t, oldKey), keyFile(t, newKey)
	for name, both := range map[string]string{
		"added below": keyFile(t, oldKey, newKey),
		"added above": keyFile(t, newKey, oldKey),
	} {
		t.Run(name, func(t *testing.T) {
			d := embedded(t, onlyOld)
			d.admin.create(object{"url": lunch, "alias": "early", "externalId": "order-1"})
			oldBackup, _ := d.backUp()
			d.api.stop()
			d.machine = d.with(both)
			d.startAPI()
			d.admin.create(object{"url": dinner, "alias": "late"})
			expectBothLinks := func(d *deployment) {
				d.visit("/early", http.StatusFound, lunch)
				d.visit("/late", http.StatusFound, dinner)
				contains(t, d.admin.current("/links?externalId=order-1").text, lunch)
				d.reconcile(0, nil)
			}
			expectBothLinks(d)
			backup, _ := d.backUp()
			d.api.stop()
			d.with(onlyNew).expectKeyRefusal(serveOnFreePorts()...)
			d.with(onlyOld).expectKeyRefusal(serveOnFreePorts()...)

			newMachine(t, onlyOld).expectKeyRefusal("restore", backup)
			expectBothLinks(restoredWith(t, backup, onlyNew, onlyNew))
			// The old key is retired even if the restore was given it.
			expectBothLinks(restoredWith(t, backup, both, onlyNew))

			// A backup from before the rotation needs the old key once more, and is restored under the new one.
			newMachine(t, onlyNew).expectKeyRefusal("restore", oldBackup)
			restoredWith(t, oldBackup, both, onlyNew).visit("/early", http.StatusFound, lunch)
		})
	}
}

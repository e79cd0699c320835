package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
)

const publicAudit = "LINKLEDGER_PUBLIC_AUDIT=true"

// An outsider has a machine of its own, a public key and no API key.
type outsider struct {
	machine
	key string
}

func newOutsider(d *deployment) outsider {
	o := outsider{machine: newMachine(d.t)}
	o.key = o.save("key", o.run("audit", "key", "--server", d.api.url))
	return o
}

// watch waits until the server's tree is current, runs one watch, and gives all that it printed.
func (o outsider) watch(d *deployment, status int, state string, flags ...string) string {
	o.t.Helper()
	testlog.Eventually(o.t, "the audit tree is current", func() bool {
		return d.admin.call("GET /audit/checkpoint", nil).StatusCode != http.StatusServiceUnavailable &&
			d.admin.call("GET /audit/restarts", nil).StatusCode == http.StatusOK
	})
	args := []string{"audit", "watch", "--server", d.api.url, "--public-key", o.key, "--state", state}
	got := o.try(append(args, flags...)...)
	if got.status != status {
		o.t.Errorf("want status %d, got %+v", status, got)
	}
	return got.out + got.log
}

func (o outsider) read(name string) string { return readFile(o.t, filepath.Join(o.dir, name)) }

// evidenceFor gives the one file that watch has kept beside a state.
func (o outsider) evidenceFor(state string) string {
	o.t.Helper()
	files, _ := filepath.Glob(filepath.Join(o.dir, state+".*.json"))
	if len(files) != 1 {
		o.t.Fatalf("the evidence is %v", files)
	}
	return filepath.Base(files[0])
}

// proof fetches the proof between two signed notes.
func (o outsider) proof(d *deployment, smaller, larger string) string {
	from, to := strings.Split(smaller, "\n")[1], strings.Split(larger, "\n")[1]
	return o.save("proof", o.run("audit", "consistency", "--from", from, "--to", to, "--server", d.api.url))
}

func TestAnOutsiderFollowsTheLogAndChecksEvidence(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		o := newOutsider(d)
		d.admin.create(object{"url": lunch, "alias": "menu"})
		contains(t, o.watch(d, 0, "state"), "First run")
		older := o.read("state")
		d.admin.ok("PATCH /links/menu", object{"url": dinner})
		evidence := d.admin.expect(http.StatusOK, "GET /links/menu/evidence", nil)
		signed := as[struct{ Checkpoint string }](evidence).Checkpoint
		d.admin.create(object{"url": lunch})
		contains(t, o.watch(d, 0, "state"), "Verified")

		verify := []string{"audit", "verify", "--public-key", o.key, "--evidence", o.save("evidence", evidence.text)}
		o.run(append(verify, "--checkpoint", o.save("older", older), "--consistency", o.proof(d, older, signed))...)
		o.run(append(verify, "--checkpoint", "state", "--consistency", o.proof(d, signed, o.read("state")))...)

		second := d.audit("change-key", "--reason", "It is time")
		contains(t, o.watch(d, 1, "state"), "second --public-key")
		contains(t, o.watch(d, 0, "state", "--public-key", second), "The key has changed")
		contains(t, d.adminsPage("/audit"), "audit watch --server "+baseURL, "needs no API key")
	}, publicAudit)
}

func TestAnOutsiderCatchesAnEditedLogThatTheOperatorSignsAgain(t *testing.T) {
	t.Parallel()
	d := embedded(t, publicAudit)
	o := newOutsider(d)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.ok("POST /links/menu/disable", object{"reason": "why"})
	d.admin.ok("POST /links/menu/enable", object{"reason": "why"})
	d.admin.create(object{"url": lunch})
	o.watch(d, 0, "state")
	kept := o.read("state")

	d.api.stop()
	d.changeEvents(strings.Replace(tamperings["a byte changed"], "CHANGED", changedBlob, 1))
	d.run("projections", "rebuild", "audit")
	d.startAPI()
	contains(t, o.watch(d, 1, "state"), "no longer extends")
	d.audit("acknowledge", "--reason", "Nothing to see")
	said := o.watch(d, 1, "state")
	contains(t, said, "NOT VERIFIED", "does not extend")
	lacks(t, said, "records a")
	if o.read("state") != kept {
		t.Error("the state was changed")
	}

	// Anyone can repeat the check from the two files, and evidence from the edited log fails against the state too.
	fork := o.evidenceFor("state")
	verify := []string{"audit", "verify", "--public-key", o.key, "--checkpoint", "state"}
	contains(t, o.try(append(verify, "--checkpoint", fork, "--consistency", fork)...).log, "does not join")
	evidence := d.audit("evidence", "menu")
	proof := o.proof(d, kept, decode[struct{ Checkpoint string }](t, evidence).Checkpoint)
	edited := o.try(append(verify, "--evidence", o.save("evidence", evidence), "--consistency", proof)...)
	contains(t, edited.log, "does not join")
}

func TestAnOutsiderIsShownARestore(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many servers, one after another")
	}
	t.Parallel()
	loss := loseDisk(t, func(*deployment) {})
	d := newDeployment(t, []string{publicAudit, "LINKLEDGER_AUDIT_DIR=" + loss.newerFolder})
	d.run("restore", loss.backup)
	d.startAPI()
	o := outsider{machine: newMachine(t), key: loss.key}
	earlier := o.save("earlier", readFile(t, loss.earlierCheckpoint))
	later := o.save("later", readFile(t, loss.laterCheckpoint))
	contains(t, o.watch(d, 1, later), "The log records a restore at", "the server's word alone", "no longer extends")

	d.audit("acknowledge", "--reason", "The disk died")
	const proved = "That record is in the log that the server signed"
	contains(t, o.watch(d, 1, later), "records a restore at", proved, "can explain lost events")
	contains(t, o.watch(d, 1, earlier), "records a restore at", proved, "still extends")
	contains(t, o.watch(d, 0, "new"), "First run", "records a restore at")
	for _, state := range []string{earlier, later} {
		o.save(state, o.read(o.evidenceFor(state)))
		lacks(t, o.watch(d, 0, state), "restore")
	}
}

func TestAnOutsiderIsShownARecoveryButNotItsReason(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many servers, one after another")
	}
	t.Parallel()
	d := embedded(t, publicAudit)
	o := newOutsider(d)
	d.recoverFromOldCopy(func() { o.watch(d, 0, "state") })
	d.audit("acknowledge", "--reason", "See the recovery")
	said := o.watch(d, 1, "state")
	contains(t, said, "records a recovery at", "the server's word alone")
	lacks(t, said, "An old copy")
	contains(t, o.watch(d, 1, "state", "--key", adminKey), "An old copy", "in the log that the server signed")
}

func TestTheLastReleasesProofsAreCheckedAgainstTodaysLog(t *testing.T) {
	t.Parallel()
	u := newUpgrade(t, onSQLite, false)
	u.unpackDataFolder("linkledger-data")
	u.start()
	o := outsider{machine: newMachine(t, "LINKLEDGER_KEY="+u.admin.key), key: u.want.PublicKey}
	u.admin.create(object{"url": lunch})
	contains(t, o.watch(u.deployment, 0, o.save("state", readFile(t, u.file("checkpoint")))), "Verified")
	signed := decode[struct{ Checkpoint string }](t, readFile(t, u.file("evidence.json"))).Checkpoint
	o.run("audit", "verify", "--public-key", o.key, "--evidence", u.file("evidence.json"),
		"--checkpoint", "state", "--consistency", o.proof(u.deployment, signed, o.read("state")))
}

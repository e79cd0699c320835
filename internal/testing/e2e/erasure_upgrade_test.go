package e2e

import (
	"net/http"
	"testing"
)

// theReleasesValues are the destinations, notes, statements and contacts in upgrade_record_test.go. Some statements
// there are also reasons, which stay.
var theReleasesValues = markers{
	"example.org/lunch", "example.org/dinner", "xn--bcher-kva", "spam.example",
	"Case 7", "It asks for my PIN", "It is my real shop", `"Scam"`, "tipster@example.net",
}

func TestWhatTheLastReleaseWroteCanBeErased(t *testing.T) {
	t.Parallel()
	// A restored stack also has what its first epoch left in Redis and ClickHouse.
	for _, old := range []installation{onSQLite, {name: "stack-restored", fullStack: true, restored: true}} {
		t.Run(old.name, func(t *testing.T) {
			u := newUpgrade(t, old, old.fullStack)
			u.unpackDataFolder("linkledger-data")
			if old.fullStack {
				u.loadServers()
			}
			u.start()
			// From here on, commands need no --key.
			u.machine = u.with("LINKLEDGER_KEY=" + u.want.AdminKey)
			u.expectTheReleasesClicks()
			u.awaitEveryProjection()
			var subjects []subject
			for _, code := range []string{u.want.KeyedCode, "menu", "blocked", "reported"} {
				made := u.admin.ok("GET /links/"+code, nil)
				subjects = append(subjects, subject{code: code, owner: made.Owner, at: made.CreatedAt})
			}
			search := func() places {
				_, found := u.backUp()
				return joined(found, u.stores(), u.admin.answers("admin", subjects))
			}
			before := search()
			before.expectAll(t, theLog, theReleasesValues.without("tipster"))
			before.expectAll(t, theSideTable, theReleasesValues.with("tipster"))
			before.expectAll(t, theBackup, theReleasesValues)
			labels := markers{"käse", `"food"`}
			before.expectAll(t, theDashboard, labels)
			before.expectAll(t, "admin's API", theReleasesValues)

			// An open appeal keeps its link from being erased.
			for _, open := range u.admin.appeals("") {
				decision := object{"outcome": "rejected", "reason": "It is not"}
				u.admin.expect(http.StatusOK, "POST /appeals/"+open.ID+"/decision", decision)
			}
			// The first link in the log, which SQLite once moved from its table's first page, is KeyedCode.
			for path := range u.want.Visits {
				if path != "/never-issued" {
					u.erase(path[1:], false)
				}
			}
			u.awaitErasures()

			after := search()
			after.expectNone(t, theReleasesValues)
			after.named(theDashboard, "Redis", "ClickHouse").expectNone(t, markers{"example.org", "org.example"})
			// The release hashed titles and tags in the open, so they stay in the log.
			after.except(theLog, theBackup).except(answersFromTheLog...).expectNone(t, labels)
			u.expectTheReleasesProofsToStand()
			u.reconcile(0, nil)
		})
	}
}

func (u *upgrade) expectTheReleasesProofsToStand() {
	u.t.Helper()
	proofs := keptProofs{machine: newMachine(u.t), publicKey: u.want.PublicKey}
	proofs.save("evidence", readFile(u.t, u.file("evidence.json")))
	proofs.save("checkpoint", readFile(u.t, u.file("checkpoint")))
	proofs.save("log", readFile(u.t, u.file("log.jsonl")))
	contains(u.t, proofs.expectToStand(u.deployment), saysErased)
	contains(u.t, proofs.verifyEvidence(u.deployment, "menu"), saysErased)
}

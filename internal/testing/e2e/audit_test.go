package e2e

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// save writes a file in the machine's folder, and gives its name.
func (m machine) save(name, content string) string {
	m.t.Helper()
	if err := os.WriteFile(filepath.Join(m.dir, name), []byte(content), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return name
}

func (d *deployment) audit(args ...string) string {
	d.t.Helper()
	return d.run(append(append([]string{"audit"}, args...), "--server", d.api.url)...)
}

func TestAnAuditorAndAnOwnerVerifyWithNoServer(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop := d.account("Shop & Co", "owner")
		desk := d.account("Desk", "reviewer")
		auditor := d.account("Audit", "auditor")
		webhook := object{"url": newReceiver(t).URL + "/token", "topics": []string{"report"}}
		secret := as[struct{ Secret string }](d.admin.expect(http.StatusCreated, "POST /webhooks", webhook)).Secret
		created := shop.create(object{"url": lunch + "?a=1&b=2", "alias": "menu"})
		shop.create(object{"url": lunch})
		shop.ok("PATCH /links/menu", object{"url": dinner})
		desk.ok("POST /links/menu/block", object{"reason": "Phishing", "note": "a private note"})
		blockedAt := shop.history("menu")[2].At.Format(time.RFC3339Nano)

		for query, want := range map[string]string{
			"actor=" + desk.id:          "LinkBlocked",
			"type=LinkCreated":          "LinkCreated LinkCreated",
			"link=menu&to=" + blockedAt: "LinkCreated LinkRetargeted",
			"from=" + blockedAt:         "LinkBlocked", "actor=codes": "IDBlockReserved",
		} {
			var found []event
			for cursor, more := "", true; more; more = cursor != "" {
				route := "GET /audit/events?limit=1&" + query + "&cursor=" + cursor
				got := as[page[event]](auditor.expect(http.StatusOK, route, nil))
				found, cursor = append(found, got.Items...), got.NextCursor
			}
			if typesOf(found) != want {
				t.Errorf("%s found %s", query, typesOf(found))
			}
		}
		contains(t, d.audit("events", "--link=menu"), "link-menu", "a private note")
		contains(t, d.run("history", "menu", "--at", blockedAt, "--server", d.api.url), "A visitor got", "451")

		key, checkpoint := strings.TrimSpace(d.audit("key")), d.audit("checkpoint", "--key", auditor.key)
		evidence := shop.expect(http.StatusOK, "GET /links/menu/evidence", nil).text
		shop.create(object{"url": lunch})
		export := d.audit("export", "--key", auditor.key)
		contains(t, export, "a private note", dinner, `"keyHash":{"digest"`, `"permutationKey":{"digest"`)
		lacks(t, export+auditor.call("GET /audit/events", nil).text, secret, "/token")
		contains(t, d.audit("export", "--key", d.account("Both", "owner", "auditor").key), "a private note")
		d.admin.expect(http.StatusOK, "PATCH /accounts/"+shop.id, object{"roles": []string{"owner", "auditor"}})
		lacks(t, evidence+d.audit("export", "--key", shop.key), "a private note")

		offline := newMachine(t)
		verify := func(args ...string) outcome {
			return offline.try(append([]string{"audit", "verify", "--public-key", key}, args...)...)
		}
		whole := verify("--log", offline.save("log", export), "--checkpoint", offline.save("checkpoint", checkpoint))
		history := verify("--evidence", offline.save("evidence", evidence))
		indented := offline.save("indented", d.audit("evidence", "menu"))
		then := verify("--evidence", indented, "--at", created.CreatedAt.Format(time.RFC3339Nano))
		if whole.status+history.status+then.status != 0 {
			t.Fatalf("%+v\n%+v\n%+v", whole, history, then)
		}
		contains(t, whole.out, "Verified", "proves nothing: 1")
		contains(t, history.out, "LinkRetargeted", dinner, "Shop & Co", "Phishing")
		contains(t, then.out, "302 Found, to "+lunch+"?a=1&b=2")
		for _, got := range []outcome{
			verify("--log", offline.save("log", strings.Replace(export, "dinner", "dinnes", 1)),
				"--checkpoint", "checkpoint"),
			verify("--evidence", offline.save("evidence", strings.Replace(evidence, "Desk", "Dusk", 1))),
		} {
			if got.status != 1 || !strings.Contains(got.log, "NOT VERIFIED") {
				t.Errorf("a changed file gave %+v", got)
			}
		}
	})
}

// Each works on both databases, given CHANGED: the data of menu's last event with one byte changed.
// None moves the log's last event, since a log without that in its place is taken for a rewound one and is not served.
var tamperings = map[string]string{
	"a byte changed":   "UPDATE events SET data = CHANGED WHERE stream = 'link-menu' AND revision = 2",
	"an event dropped": "DELETE FROM events WHERE stream = 'link-other'",
	"an event added": `UPDATE events SET position = position + 1000 WHERE stream = 'link-menu' AND revision = 2;
		INSERT INTO events (position, id, stream, revision, type, envelope, data, private)
		SELECT position - 1000, NEW_ID, 'link-forged', 0, type, envelope, data, private
		FROM events WHERE position > 1000`,
	"two events swapped": `UPDATE events SET position = -position WHERE stream = 'link-menu' AND revision > 0;
		UPDATE events SET position = 2 * (SELECT max(position) FROM events WHERE stream = 'link-other') + 3 + position
		WHERE position < 0`,
}

// changedBlob is CHANGED in SQLite.
const changedBlob = `CAST('{"reason":"whz"}' AS BLOB)`

// changeEvents runs a statement on the SQLite log of a server that is stopped.
func (d *deployment) changeEvents(statement string) {
	d.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(d.dataDir(), "events.db"))
	noError(d.t, err)
	_, err = db.ExecContext(d.t.Context(), statement)
	noError(d.t, errors.Join(err, db.Close()))
}

func TestChangingTheTablesFailsVerificationAndStopsTheSigning(t *testing.T) {
	t.Parallel()
	for name, statement := range tamperings {
		for _, database := range []string{"sqlite", "postgres"} {
			t.Run(name+" in "+database, func(t *testing.T) {
				hourly := t.TempDir()
				env := []string{"LINKLEDGER_CHECKPOINT_DIR=" + hourly}
				spelling := strings.NewReplacer("CHANGED", changedBlob, "NEW_ID", "randomblob(16)")
				var url string
				if database == "postgres" {
					url = services.Postgres(t)
					spelling = strings.NewReplacer("CHANGED", `'{"reason":"whz"}'`, "NEW_ID", "gen_random_uuid()")
					env = append(env, "LINKLEDGER_EVENT_STORE="+url, "LINKLEDGER_POSTGRES="+url)
				}
				d := embedded(t, env...)
				d.admin.create(object{"url": lunch, "alias": "menu"})
				d.admin.create(object{"url": lunch, "alias": "other"})
				d.admin.ok("POST /links/menu/disable", object{"reason": "why"})
				d.admin.ok("POST /links/menu/enable", object{"reason": "why"})
				d.admin.create(object{"url": lunch, "alias": "last"})
				key, checkpoint := d.save("key", d.audit("key")), d.save("checkpoint", d.audit("checkpoint"))
				verify := func(checkpoint string) outcome {
					log := d.save("log", d.try("audit", "export", "--server", d.api.url).out)
					return d.try("audit", "verify", "--public-key", key, "--checkpoint", checkpoint, "--log", log)
				}
				var kept []string
				testlog.Eventually(t, "the hour's checkpoint is kept", func() bool {
					kept, _ = filepath.Glob(hourly + "/*.checkpoint")
					return len(kept) > 0
				})
				if got := fmt.Sprint(verify(checkpoint).status, verify(kept[0]).status); got != "0 0" {
					t.Fatalf("before the change, verifying gave %s", got)
				}

				d.api.stop()
				if url != "" {
					services.Exec(t, url, spelling.Replace(statement)+"; UPDATE event_counter SET position = 2000")
				} else {
					d.changeEvents(spelling.Replace(statement))
				}
				d.startAPI()
				contains(t, verify(checkpoint).log, "NOT VERIFIED")
				testlog.Eventually(t, "the worker refuses to sign", func() bool {
					return d.api.metric("audit_past_changed") == 1
				})
				d.run("projections", "rebuild", "audit")
				testlog.Eventually(t, "the tree is current", func() bool {
					return d.admin.call("GET /audit/checkpoint", nil).StatusCode != http.StatusServiceUnavailable
				})
				refused := d.admin.expect(http.StatusConflict, "GET /audit/checkpoint", nil)
				contains(t, refused.text+d.api.text(), "past-changed", "refusing to sign")
				d.admin.expect(http.StatusConflict, "GET /links/menu/evidence", nil)

				d.admin.expect(http.StatusUnprocessableEntity, "POST /audit/acknowledge", nil)
				d.audit("acknowledge", "--reason", "We know")
				d.audit("checkpoint")
				contains(t, d.audit("events", "--type=BreakAcknowledged"), "We know")
				contains(t, verify(checkpoint).log, "NOT VERIFIED")
			})
		}
	}
}

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sqlite"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// saysErased is how the verifier tells erased values from withheld ones.
const saysErased = "Private values that were erased"

// keptProofs are what an auditor took away at one time, on a machine with no server and no encryption key.
type keptProofs struct {
	machine
	publicKey string
}

func (d *deployment) keepProofs(code string) keptProofs {
	d.t.Helper()
	p := keptProofs{machine: newMachine(d.t), publicKey: strings.TrimSpace(d.audit("key"))}
	p.save("evidence", d.admin.settled("/links/"+code+"/evidence").text)
	p.save("checkpoint", d.audit("checkpoint"))
	p.save("log", d.audit("export"))
	return p
}

func (p keptProofs) tryVerify(args ...string) outcome {
	return p.try(append([]string{"audit", "verify", "--public-key", p.publicKey}, args...)...)
}

// verify gives all that the verifier says of something that it must accept.
func (p keptProofs) verify(args ...string) string {
	p.t.Helper()
	got := p.tryVerify(args...)
	if got.status != 0 {
		p.t.Errorf("verifying %v exited with %d: %s%s", args, got.status, got.out, got.log)
	}
	return got.out + got.log
}

// expectToStand verifies what was kept, and a new export against both the kept checkpoint and a new one.
// It gives what the verifier says of the new export.
func (p keptProofs) expectToStand(d *deployment) string {
	p.t.Helper()
	p.verify("--evidence", "evidence")
	p.verify("--log", "log", "--checkpoint", "checkpoint")
	d.admin.settled("/audit/checkpoint")
	checkpoint := p.save("new checkpoint", d.audit("checkpoint"))
	log := p.save("new log", d.audit("export"))
	return p.verify("--log", log, "--checkpoint", "checkpoint", "--checkpoint", checkpoint)
}

// verifyEvidence gives what the verifier says of a link's new evidence.
func (p keptProofs) verifyEvidence(d *deployment, code string) string {
	p.t.Helper()
	return p.verify("--evidence", p.save("new evidence", d.admin.settled("/links/"+code+"/evidence").text))
}

// blankedByHand gives the private part of a link's first event with its destination blank, as an erasure leaves it.
func blankedByHand(t *testing.T, log eventstore.Store, code domain.Code) []byte {
	t.Helper()
	created, _, err := eventstore.ReadFirst(t.Context(), log, eventstore.LinkStream(code))
	noError(t, errors.Join(err, log.Close()))
	values, err := created.PrivateValues()
	noError(t, err)
	digest := values[eventstore.PrivateURL].Digest()
	digests := map[eventstore.PrivateName]eventstore.Digest{eventstore.PrivateURL: digest}
	blanked, err := eventstore.WithBlanks(created.Private, digests)
	noError(t, err)
	return blanked
}

func TestABlankThatNoErasureListsIsCaughtAsTampering(t *testing.T) {
	t.Parallel()
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) {
			d := newDeployment(t, nil)
			var url string
			if database == "postgres" {
				url = services.Postgres(t)
				d.machine = d.with("LINKLEDGER_EVENT_STORE="+url, "LINKLEDGER_POSTGRES="+url)
			}
			d.startAPI()
			for _, alias := range []string{"menu", "erased", "sound"} {
				d.admin.create(object{"url": lunch, "alias": alias})
			}
			// A real erasure beside it must not excuse it.
			d.erase("erased", false)
			d.awaitErasures()
			proofs := d.keepProofs("menu")
			d.api.stop()

			const change = "UPDATE events SET private = %s WHERE stream = 'link-menu' AND revision = 0"
			if url != "" {
				blanked := blankedByHand(t, openServerLog(t, url), "menu")
				services.Exec(t, url, fmt.Sprintf(change, "'"+string(blanked)+"'"))
			} else {
				log, err := sqlite.Open(t.Context(), filepath.Join(d.dataDir(), "events.db"))
				noError(t, err)
				d.changeEvents(fmt.Sprintf(change, fmt.Sprintf("X'%x'", blankedByHand(t, log, "menu"))))
			}
			d.startAPI()

			if got := get(t, d.api.url+"/menu"); got.StatusCode < 500 || got.Header.Get("Location") != "" {
				t.Errorf("the visit was answered %d, to %q", got.StatusCode, got.Header.Get("Location"))
			}
			d.visit("/sound", http.StatusFound, lunch)
			d.visit("/erased", http.StatusGone, "")
			testlog.Eventually(t, "the worker refuses to sign", func() bool {
				return d.api.metric("audit_past_changed") == 1
			})
			contains(t, d.admin.expect(http.StatusConflict, "GET /audit/checkpoint", nil).text, "past-changed")

			got := proofs.tryVerify("--log", proofs.save("log", d.audit("export")), "--checkpoint", "checkpoint")
			if got.status != 1 {
				t.Errorf("verifying exited with %d: %s", got.status, got.out)
			}
			contains(t, got.log, "NOT VERIFIED", "damaged", "link-menu")
			lacks(t, got.log, "link-erased")
		})
	}
}

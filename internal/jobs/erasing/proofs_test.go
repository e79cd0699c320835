package erasing_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"

	"linkledger/audit"
	"linkledger/commands"
	"linkledger/eventstore"
)

func (f *fixture) verifier() note.Verifier {
	return must(note.NewVerifier(string(must(f.Queries.PublicKey(f.t.Context(), f.al.Caller)))))
}

func (f *fixture) checkpoint() audit.Checkpoint {
	return must(audit.OpenCheckpoint([]byte(must(f.Queries.Checkpoint(f.t.Context(), f.al.Caller))), f.verifier()))
}

func TestEveryProofOutlivesAnErasure(t *testing.T) {
	f := newFixture(t)
	must(f.Commands.Block(t.Context(), f.rita.Caller, menu, commands.BlockLink{Note: "erased"}))
	checkpoint, evidence := f.checkpoint(), f.evidence(f.al.Caller)
	must(f.erase(commands.EraseLink{KeepCurrent: true}))
	must(f.Commands.Block(t.Context(), f.ravi.Caller, menu, commands.BlockLink{Note: "withheld"}))

	must(audit.VerifyEvidence([]byte(evidence), f.verifier()))
	report := must(audit.CompareExport(strings.NewReader(f.exported()), checkpoint, f.checkpoint()))
	if report.Err() != nil || len(report.Held) != 2 || report.Erased != 7 {
		t.Errorf("the export gives %+v", report)
	}
	verified := must(audit.VerifyEvidence([]byte(f.evidence(f.owner.Caller)), f.verifier()))
	first, last := verified.History[0], verified.History[len(verified.History)-1]
	if verified.Absent != (audit.Absent{Erased: 4, Withheld: 1}) ||
		!slices.Equal(first.Erased, []string{"title", "url"}) || !slices.Equal(last.Withheld, []string{"note"}) {
		t.Errorf("the owner's evidence gives %+v, from %+v to %+v", verified.Absent, first, last)
	}
}

func TestAValuePassedOffAsErasedIsDamage(t *testing.T) {
	f := newFixture(t)
	must(f.erase(commands.EraseLink{KeepCurrent: true}))
	export := f.exported()
	current := regexp.MustCompile(`\{"salt":"(\w+)","value":"(https://example.org/now)"\}`).FindStringSubmatch(export)
	digest := eventstore.PrivateValue{Salt: current[1], Value: current[2]}.Digest()
	forged := fmt.Sprintf(`{"digest":"%s","erasure":1}`, hex.EncodeToString(digest[:]))

	forge := strings.NewReplacer(current[0], forged).Replace
	_, inExport := audit.CompareExport(strings.NewReader(forge(export)), f.checkpoint())
	_, inEvidence := audit.VerifyEvidence([]byte(forge(f.evidence(f.al.Caller))), f.verifier())
	for _, err := range []error{inExport, inEvidence} {
		if !errors.Is(err, eventstore.ErrUnlistedBlank) {
			t.Errorf("got %v", err)
		}
	}
}

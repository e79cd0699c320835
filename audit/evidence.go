package audit

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/domain"
	"linkledger/eventstore"
)

const evidenceFormat = "linkledger-evidence/1"

// Evidence is one link's history, with its proofs.
type Evidence struct {
	Format string                                  `json:"format"`
	Code   domain.Code                             `json:"code"`
	Events []ProvenEvent                           `json:"events"`
	Actors map[domain.AccountID]domain.AccountName `json:"actors"`
	// Checkpoint and Statement are signed notes.
	Checkpoint string `json:"checkpoint"`
	Statement  string `json:"statement"`
}

// A ProvenEvent is an event, its place in the log, and the proof that it is there.
type ProvenEvent struct {
	Event Disclosure       `json:"event"`
	Index int64            `json:"index"`
	Proof tlog.RecordProof `json:"proof"`
}

func (p ProvenEvent) check(tree tlog.Tree) error {
	leaf, err := p.Event.leaf()
	if err == nil && tlog.CheckRecord(p.Proof, tree.N, tree.Hash, p.Index, leaf) != nil {
		err = errors.New("it is not in the signed log: it, or its proof, was changed")
	}
	return err
}

// statement gives the text that the server signs to cover what no inclusion proof can: that no later event was left
// out, what the actors are called, and that no value was withheld after the file left the server.
func (e Evidence) statement(tree tlog.Tree) (string, error) {
	contents, err := json.Marshal([]any{e.Events, e.Actors})
	sum := sha256.Sum256(contents)
	return statementOf(e.Code, len(e.Events), tree, sum[:]), err
}

func statementOf(code domain.Code, events int, tree tlog.Tree, contentsHash []byte) string {
	return fmt.Sprintf(
		"%s\nlink %s\nlast revision %d\ntree %d %s\ncontents %x\n",
		evidenceFormat, code, events-1, tree.N, tree.Hash, contentsHash,
	)
}

// A Verified history is one that has been checked against a signed checkpoint.
type Verified struct {
	Code       domain.Code
	Checkpoint Checkpoint
	History    []Entry
	Absent
	// Erasure is the link's latest.
	Erasure domain.Erasure
	events  []storedEvent
	// indexes are the events' places in the log.
	indexes []int64
}

// EventsIn counts the link's events that another checkpoint of the same log covers.
func (v Verified) EventsIn(checkpoint Checkpoint) int {
	count := 0
	for _, index := range v.indexes {
		if index < checkpoint.N {
			count++
		}
	}
	return count
}

// At gives the link as it was at a time. A destination that was withheld or erased is empty.
func (v Verified) At(at time.Time) (domain.Link, error) {
	var then domain.Link
	for _, event := range v.events {
		if event.Time.After(at) {
			break
		}
		then = then.Evolve(event.Fact())
	}
	return ifCreated(then.AfterErasure(v.Erasure))
}

// VerifyEvidence checks an evidence file with nothing but a public key, and says what is wrong if anything is.
func VerifyEvidence(file []byte, keys ...note.Verifier) (Verified, error) {
	// A tool such as jq may have indented the file, which changes no event. Put it back in the form that was hashed.
	var compact, escaped bytes.Buffer
	if err := json.Compact(&compact, file); err != nil {
		return Verified{}, fmt.Errorf("it is not JSON: %w", err)
	}
	json.HTMLEscape(&escaped, compact.Bytes())
	evidence, err := decodeExactly[Evidence](escaped.Bytes())
	if err != nil || evidence.Format != evidenceFormat {
		return Verified{}, errors.Join(errors.New("it is not a "+evidenceFormat+" file as the server wrote it"), err)
	}
	verified := Verified{Code: evidence.Code}
	if verified.Checkpoint, err = OpenCheckpoint([]byte(evidence.Checkpoint), keys...); err != nil {
		return Verified{}, err
	}
	var absent blanks
	for i, proven := range evidence.Events {
		event, err := proven.Event.event()
		if err = cmp.Or(proven.check(verified.Checkpoint.Tree), err); err != nil {
			return Verified{}, fmt.Errorf("event %d: %w", i, err)
		}
		if event.Stream != eventstore.LinkStream(evidence.Code) || event.Revision != domain.Revision(i) {
			return Verified{}, fmt.Errorf(
				"event %d is revision %d of %s: an event was dropped, added or moved", i, event.Revision, event.Stream,
			)
		}
		entry, err := proven.Event.entry(event, evidence.Actors)
		if err = cmp.Or(err, absent.add(proven.Event)); err != nil {
			return Verified{}, fmt.Errorf("event %d: %w", i, err)
		}
		if _, isErasure := event.Body.(domain.LinkErased); isErasure {
			verified.Erasure = domain.Link{}.Evolve(event.Fact()).Erasure
		}
		verified.History = append(verified.History, entry)
		verified.events = append(verified.events, event)
		verified.indexes = append(verified.indexes, proven.Index)
	}
	if err := cmp.Or(absent.explainByLink(verified.events), absent.damage()); err != nil {
		return Verified{}, err
	}
	verified.Absent = absent.Absent
	signed, err := open([]byte(evidence.Statement), keys)
	if err != nil {
		return Verified{}, fmt.Errorf("the statement %w", err)
	}
	want, err := evidence.statement(verified.Checkpoint.Tree)
	if err != nil || signed.Text != want {
		return Verified{}, fmt.Errorf(
			"the last event was dropped, a value was withheld, or a name or the checkpoint was changed. "+
				"The server signed:\n%sbut the file amounts to:\n%s",
			signed.Text, want,
		)
	}
	return verified, nil
}

// decodeExactly refuses JSON that would not be written the same again. Otherwise a
// repeated or differently spelt field could show a person one thing, and the verifier another.
func decodeExactly[T any](text []byte) (value T, err error) {
	if err := json.Unmarshal(text, &value); err != nil {
		return value, err
	}
	if again, err := json.Marshal(value); err != nil || !bytes.Equal(again, text) {
		return value, errors.New("a field was added, repeated, moved or respelt")
	}
	return value, nil
}

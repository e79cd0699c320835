package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/mod/sumdb/note"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/wire"
)

// These types are what `audit verify --evidence --json` prints. An evidence file does not hold all that the API gives,
// such as short URLs, so each has only some fields of its counterpart in wire.
type (
	verifiedEntry struct {
		Actor    verifiedActor              `json:"actor"`
		At       time.Time                  `json:"at"`
		Data     map[string]json.RawMessage `json:"data"`
		ID       uuid.UUID                  `json:"id"`
		Revision domain.Revision            `json:"revision"`
		Type     domain.EventType           `json:"type"`
		Withheld []string                   `json:"withheld,omitempty"`
		Erased   []string                   `json:"erased,omitempty"`
	}
	verifiedActor struct {
		ID    string             `json:"id"`
		KeyID domain.KeyID       `json:"keyId"`
		Kind  domain.ActorKind   `json:"kind"`
		Name  domain.AccountName `json:"name"`
	}
	verifiedLink struct {
		Blocks    []domain.Block     `json:"blocks"`
		Code      domain.Code        `json:"code"`
		CreatedAt time.Time          `json:"createdAt"`
		Erased    bool               `json:"erased,omitempty"`
		ErasedAt  time.Time          `json:"erasedAt,omitzero"`
		ExpiresAt time.Time          `json:"expiresAt,omitzero"`
		Owner     domain.OwnerID     `json:"owner"`
		Permanent bool               `json:"permanent"`
		Revision  domain.Revision    `json:"revision"`
		Status    domain.Status      `json:"status"`
		Tags      []domain.Tag       `json:"tags"`
		Title     domain.Title       `json:"title"`
		URL       domain.Destination `json:"url"`
		domain.Behaviour
		Visit *wire.Visit `json:"visit"`
	}
)

func (c *verifyCommand) verifyEvidence(term terminal, keys []note.Verifier) error {
	verified, err := readEvidence(c.Evidence, keys)
	if err != nil {
		return notVerified(err)
	}
	kept, err := c.readCheckpoints(keys)
	if err != nil {
		return err
	}
	if err := c.checkConsistent(append([]audit.Checkpoint{verified.Checkpoint}, kept...)); err != nil {
		return err
	}
	fmt.Fprintf(term.log, "Verified: these are all %d events of %s in the log that was signed at %s.\n",
		len(verified.History), verified.Code, timeText(verified.Checkpoint.Time))
	fmt.Fprint(term.log, describeAbsent(verified.Absent))
	for _, checkpoint := range kept {
		fmt.Fprintf(term.log, "Verified: the %s is of the same log, and covers %d of these events.\n",
			describeCheckpoint(checkpoint), verified.EventsIn(checkpoint))
		if checkpoint.N > verified.Checkpoint.N {
			fmt.Fprintln(term.log, "  It is newer than the evidence, so it may also cover later events of this link.")
		}
	}
	if c.At == "" {
		history := wire.NewList(wire.Map(verified.History, newVerifiedEntry), "")
		return showVerified(term, c.JSON, history, historyTable.printList)
	}
	at, err := domain.ParseTime("--at", c.At)
	if err != nil {
		return err
	}
	if at.After(verified.Checkpoint.Time.Add(time.Second)) {
		fmt.Fprintln(term.log, "Warning: that time is after the checkpoint, so the link may have changed since.")
	}
	visitor, err := c.parse()
	if err != nil {
		return err
	}
	link, err := verified.At(at)
	if err != nil {
		return err
	}
	return showVerified(term, c.JSON, newVerifiedLink(link, visitor, at), printPastLink)
}

func readEvidence(path string, keys []note.Verifier) (audit.Verified, error) {
	file, err := readSaved(path)
	if err != nil {
		return audit.Verified{}, err
	}
	verified, err := audit.VerifyEvidence(file, keys...)
	switch {
	case err == nil:
		return verified, nil
	case wasReencoded(file):
		return verified, fmt.Errorf("%s was saved in another character set. %s", path, reencodedAdvice)
	}
	return verified, fmt.Errorf("%s: %w", path, err)
}

// wasReencoded reports whether an evidence file has a checkpoint, but has lost the dash that begins its signature.
func wasReencoded(file []byte) bool {
	var evidence wire.Checkpoint
	err := json.Unmarshal(file, &evidence)
	return err == nil && noteShape.MatchString(evidence.Checkpoint) && !strings.Contains(evidence.Checkpoint, "\n— ")
}

func newVerifiedEntry(entry audit.Entry) verifiedEntry {
	actor := verifiedActor{ID: entry.Actor.ID, KeyID: entry.Actor.KeyID, Kind: entry.Actor.Kind, Name: entry.ActorName}
	return verifiedEntry{
		Actor: actor, At: entry.Time, Data: entry.Data, ID: entry.ID, Revision: entry.Revision, Type: entry.Type,
		Withheld: entry.Withheld, Erased: entry.Erased,
	}
}

func newVerifiedLink(link domain.Link, visitor domain.Visitor, at time.Time) verifiedLink {
	return verifiedLink{
		Blocks:    link.Blocks,
		Code:      link.Code,
		CreatedAt: link.CreatedAt,
		Erased:    link.LostToErasure(),
		ErasedAt:  link.Erasure.At,
		ExpiresAt: link.ExpiresAt,
		Owner:     link.Owner,
		Permanent: link.Permanent,
		Revision:  link.Revision,
		Status:    link.Status(at),
		Tags:      link.Tags,
		Title:     link.Title,
		URL:       link.URL,
		Behaviour: link.Behaviour,
		Visit:     wire.NewVisit(link, visitor, at),
	}
}

// showVerified prints a result as if the API had given it, so that people see the same tables as from `history`.
func showVerified[Result, Answer any](term terminal, asJSON bool, result Result, forPeople printer[Answer]) error {
	answer, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return show(term, asJSON, answer, forPeople)
}

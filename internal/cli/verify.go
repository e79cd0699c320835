package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"

	"linkledger/audit"
	"linkledger/domain"
)

type verifyCommand struct {
	PublicKey  string `required:"" placeholder:"KEY" help:"The server's public key, or a file that holds it."`
	Evidence   string `placeholder:"FILE" help:"A link's evidence file."`
	At         string `placeholder:"TIME" help:"With --evidence: show the link as it was at this RFC 3339 time."`
	Log        string `placeholder:"FILE" help:"An export of the log."`
	Checkpoint string `placeholder:"FILE" help:"With --log: the checkpoint that it must be, or extend."`
	JSON       bool   `name:"json" help:"Print JSON."`
}

func (c *verifyCommand) Run(term terminal) error {
	text := c.PublicKey
	if content, err := os.ReadFile(text); err == nil { //nolint:gosec // The user's own file.
		text = string(content)
	}
	key, err := note.NewVerifier(strings.TrimSpace(text))
	switch {
	case err != nil:
		return errors.New("--public-key must be what `linkledger audit key` prints, or a file that holds it")
	case c.Evidence != "" && c.Log == "" && c.Checkpoint == "":
		return c.verifyEvidence(term, key)
	case c.Evidence == "" && c.At == "" && c.Log != "" && c.Checkpoint != "":
		return c.verifyLog(term, key)
	}
	return errors.New("pass --evidence FILE, with --at if you like, or else both --log FILE and --checkpoint FILE")
}

func (c *verifyCommand) verifyLog(term terminal, key note.Verifier) error {
	signed, err := os.ReadFile(c.Checkpoint)
	if err != nil {
		return err
	}
	// It may have been saved from the API, or with --json.
	var wrapped struct{ Checkpoint string }
	if json.Unmarshal(signed, &wrapped) == nil {
		signed = []byte(wrapped.Checkpoint)
	}
	checkpoint, err := audit.OpenCheckpoint(signed, key)
	if err != nil {
		return fmt.Errorf("NOT VERIFIED: %w", err)
	}
	export, err := os.Open(c.Log)
	if err != nil {
		return err
	}
	defer export.Close() //nolint:errcheck // It is only read.
	later, err := audit.VerifyExport(export, checkpoint)
	if err != nil {
		return fmt.Errorf("NOT VERIFIED: %w", err)
	}
	if c.JSON {
		return printJSON(term.out, fields{"events": checkpoint.N, "root": checkpoint.Hash, "signedAt": checkpoint.Time, "laterEvents": later})
	}
	fmt.Fprintf(term.out, "Verified: the log's first %d events are those signed at %s, with the root %s.\n", checkpoint.N, timeText(checkpoint.Time), checkpoint.Hash)
	if later > 0 {
		fmt.Fprintf(term.out, "Events after those, of which this checkpoint proves nothing: %d.\n", later)
	}
	return nil
}

func (c *verifyCommand) verifyEvidence(term terminal, key note.Verifier) error {
	file, err := os.ReadFile(c.Evidence)
	if err != nil {
		return err
	}
	verified, err := audit.VerifyEvidence(file, key)
	if err != nil {
		return fmt.Errorf("NOT VERIFIED: %s: %w", c.Evidence, err)
	}
	fmt.Fprintf(term.log, "Verified: these are all %d events of %s in the log that was signed at %s.\n", len(verified.History), verified.Code, timeText(verified.Checkpoint.Time))
	if c.At == "" {
		return showVerified(c, term, list[fields]{Items: entryFields(verified.History)}, func(term terminal, history list[historyEntry]) { printHistory(term, history.Items) })
	}
	at, err := domain.ParseTime("--at", c.At)
	if err != nil {
		return err
	}
	if at.After(verified.Checkpoint.Time.Add(time.Second)) {
		fmt.Fprintln(term.log, "Warning: that time is after the checkpoint, so the link may have changed since.")
	}
	then, err := verified.At(at)
	if err != nil {
		return err
	}
	state := fields{
		"code": then.Code, "url": then.URL, "status": then.Status(at), "owner": then.Owner, "title": then.Title, "tags": then.Tags,
		"permanent": then.Permanent, "createdAt": then.CreatedAt, "revision": then.Revision, "blocks": then.Blocks,
	}
	setIfGiven(state, "expiresAt", then.ExpiresAt)
	return showVerified(c, term, state, printPastLink)
}

// entryFields gives entries the form that they have in the API.
func entryFields(history []audit.Entry) []fields {
	items := make([]fields, len(history))
	for i, e := range history {
		actor := fields{"kind": e.Actor.Kind, "id": e.Actor.ID, "keyId": e.Actor.KeyID, "name": e.ActorName}
		items[i] = fields{"id": e.ID, "revision": e.Revision, "type": e.Type, "at": e.Time, "actor": actor, "data": e.Data}
	}
	return items
}

func showVerified[V, T any](c *verifyCommand, term terminal, value V, forPeople func(terminal, T)) error {
	answer, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return show(client{JSON: c.JSON}, term, answer, forPeople)
}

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
	PublicKey  []string `required:"" sep:"none" placeholder:"KEY" help:"The server's public key, or a file that holds it. Repeat it if the key was changed."`
	Evidence   string   `placeholder:"FILE" help:"A link's evidence file."`
	At         string   `placeholder:"TIME" help:"With --evidence: show the link as it was at this RFC 3339 time."`
	Log        string   `placeholder:"FILE" help:"An export of the log."`
	Checkpoint []string `sep:"none" placeholder:"FILE" help:"With --log: a checkpoint that it must be, or extend. It can be repeated."`
	JSON       bool     `name:"json" help:"Print JSON."`
}

func (c *verifyCommand) Run(term terminal) error {
	keys, err := readPublicKeys(c.PublicKey)
	switch {
	case err != nil:
		return err
	case c.Evidence != "" && c.Log == "" && len(c.Checkpoint) == 0:
		return c.verifyEvidence(term, keys)
	case c.Evidence == "" && c.At == "" && c.Log != "" && len(c.Checkpoint) > 0:
		return c.verifyLog(term, keys)
	}
	return errors.New("pass --evidence FILE, with --at if you like, or else both --log FILE and --checkpoint FILE")
}

// readPublicKeys takes keys, or files that each hold one. A key that is given twice counts once.
func readPublicKeys(arguments []string) ([]note.Verifier, error) {
	var keys []note.Verifier
	seen := map[string]bool{}
	for _, text := range arguments {
		if content, err := os.ReadFile(text); err == nil { //nolint:gosec // The user's own file.
			text = string(content)
		}
		text = strings.TrimSpace(text)
		key, err := note.NewVerifier(text)
		if err != nil {
			return nil, errors.New("--public-key must be what `linkledger audit key` prints, or a file that holds it")
		}
		if !seen[text] {
			keys = append(keys, key)
		}
		seen[text] = true
	}
	return keys, nil
}

func (c *verifyCommand) verifyEvidence(term terminal, keys []note.Verifier) error {
	file, err := os.ReadFile(c.Evidence)
	if err != nil {
		return err
	}
	verified, err := audit.VerifyEvidence(file, keys...)
	if err != nil {
		return fmt.Errorf("NOT VERIFIED: %s: %w", c.Evidence, err)
	}
	fmt.Fprintf(
		term.log,
		"Verified: these are all %d events of %s in the log that was signed at %s.\n",
		len(verified.History),
		verified.Code,
		timeText(verified.Checkpoint.Time),
	)
	if c.At == "" {
		return showVerified(
			c,
			term,
			list[fields]{Items: entryFields(verified.History)},
			func(term terminal, history list[historyEntry]) { printHistory(term, history.Items) },
		)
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
		"code":      then.Code,
		"url":       then.URL,
		"status":    then.Status(at),
		"owner":     then.Owner,
		"title":     then.Title,
		"tags":      then.Tags,
		"permanent": then.Permanent,
		"createdAt": then.CreatedAt,
		"revision":  then.Revision,
		"blocks":    then.Blocks,
	}
	setIfGiven(state, "expiresAt", then.ExpiresAt)
	return showVerified(c, term, state, printPastLink)
}

// entryFields gives entries the form that they have in the API.
func entryFields(history []audit.Entry) []fields {
	items := make([]fields, len(history))
	for i, e := range history {
		actor := fields{"kind": e.Actor.Kind, "id": e.Actor.ID, "keyId": e.Actor.KeyID, "name": e.ActorName}
		items[i] = fields{
			"id":       e.ID,
			"revision": e.Revision,
			"type":     e.Type,
			"at":       e.Time,
			"actor":    actor,
			"data":     e.Data,
		}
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

package cli

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/mod/sumdb/note"
)

type verifyCommand struct {
	PublicKey  []string `required:"" sep:"none" placeholder:"KEY" help:"The server's public key, or a file that holds it. Repeat it if the key was changed."`
	Evidence   string   `placeholder:"FILE" help:"A link's evidence file."`
	At         string   `placeholder:"TIME" help:"With --evidence: show the link as it was at this RFC 3339 time."`
	Log        string   `placeholder:"FILE" help:"An export of the log."`
	Checkpoint []string `placeholder:"FILE" help:"With --log: a checkpoint that it must be, or extend. It can be repeated." sep:"none"`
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

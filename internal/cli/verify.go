package cli

import (
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/note"

	"linkledger/audit"
)

// publicKeys is the flag of the commands that check signatures.
type publicKeys struct {
	PublicKey []string `required:"" sep:"none" placeholder:"KEY" help:"The server's public key, or a file that holds it. Repeat it if the key was changed."`
}

type verifyCommand struct {
	publicKeys   `embed:""`
	visitorFlags `embed:""`

	Evidence    string   `placeholder:"FILE" notempty:"" help:"A link's evidence file."`
	At          string   `placeholder:"TIME" notempty:"" help:"With --evidence: show the link as it was at this RFC 3339 time."`
	Log         string   `placeholder:"FILE" notempty:"" help:"An export of the log."`
	Checkpoint  []string `placeholder:"FILE" sep:"none" help:"A checkpoint that you kept. Repeat it; each is checked against the log, the evidence or the others."`
	Consistency []string `placeholder:"FILE" sep:"none" help:"Without --log: a proof from 'audit consistency' that joins two of the checkpoints. It can be repeated."`
	JSON        bool     `name:"json" help:"Print JSON."`
}

func (c *verifyCommand) Run(term terminal) error {
	keys, err := readPublicKeys(c.PublicKey)
	switch {
	case err != nil:
		return err
	case c.At != "" && c.Evidence == "":
		return errors.New("--at needs --evidence")
	case c.At == "" && c.isGiven():
		return errors.New("a visitor needs --evidence and --at")
	case c.Log != "" && (c.Evidence != "" || len(c.Consistency) > 0):
		return errors.New("--log is checked against --checkpoint alone, and takes no --evidence or --consistency")
	case c.Evidence != "":
		return c.verifyEvidence(term, keys)
	case c.Log != "" && len(c.Checkpoint) > 0:
		return c.verifyLog(term, keys)
	case len(c.Checkpoint) > 1:
		return c.verifyCheckpoints(term, keys)
	}
	return errors.New("pass --evidence FILE, or --log FILE and --checkpoint FILE, or --checkpoint FILE twice or more")
}

func (c *verifyCommand) readCheckpoints(keys []note.Verifier) ([]audit.Checkpoint, error) {
	var checkpoints []audit.Checkpoint
	for _, path := range c.Checkpoint {
		signed, err := readCheckpoint(path, keys)
		if err != nil {
			return nil, notVerified(err)
		}
		checkpoints = append(checkpoints, signed.Checkpoint)
	}
	return checkpoints, nil
}

func notVerified(cause error) error { return fmt.Errorf("NOT VERIFIED: %w", cause) }

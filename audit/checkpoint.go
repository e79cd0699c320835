package audit

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// maxTreeSize is the most that tlog can handle. Checking a proof against a larger size would never end.
const maxTreeSize = 1 << 62

// A Checkpoint says that at some time the log's first N events had this root.
type Checkpoint struct {
	tlog.Tree
	// Origin is the name of the key that signs it.
	Origin string
	Time   time.Time
}

// Text is what gets signed.
func (c Checkpoint) Text() string {
	return fmt.Sprintf("%s\n%d\n%s\n%s\n", c.Origin, c.N, c.Hash, c.Time.UTC().Format(time.RFC3339))
}

// Sign signs a checkpoint's text, or a statement.
func Sign(text string, signer note.Signer) (string, error) {
	signed, err := note.Sign(&note.Note{Text: text}, signer)
	return string(signed), err
}

// OpenCheckpoint checks that one of the keys signed a checkpoint, and reads it.
func OpenCheckpoint(signed []byte, keys ...note.Verifier) (Checkpoint, error) {
	opened, err := open(signed, keys)
	if err != nil {
		return Checkpoint{}, fmt.Errorf("the checkpoint %w", err)
	}
	checkpoint, err := ParseCheckpoint(opened.Text)
	if err != nil || checkpoint.Origin != opened.Sigs[0].Name {
		return Checkpoint{}, errNotACheckpoint
	}
	return checkpoint, nil
}

var errNotACheckpoint = errors.New("what was signed is not a checkpoint")

// ParseCheckpoint reads what Text wrote. It checks no signature.
func ParseCheckpoint(text string) (Checkpoint, error) {
	var c Checkpoint
	if lines := strings.Split(text, "\n"); len(lines) == 5 {
		c.Origin = lines[0]
		c.N, _ = strconv.ParseInt(lines[1], 10, 64)
		c.Hash, _ = tlog.ParseHash(lines[2])
		c.Time, _ = time.Parse(time.RFC3339, lines[3])
	}
	if c.Text() != text || c.N < 1 || c.N > maxTreeSize {
		return Checkpoint{}, errNotACheckpoint
	}
	return c, nil
}

// An OtherKeyError is about a note that names none of the keys that were given as its signer.
type OtherKeyError struct {
	// Signer and Text are what the note claims. Neither has been verified.
	Signer, Text string
}

func (e *OtherKeyError) Error() string {
	return fmt.Sprintf("was not signed by this key, but claims to be by the key named %q; "+
		"`linkledger audit keys` lists those that a log has had", e.Signer)
}

func open(signed []byte, keys []note.Verifier) (*note.Note, error) {
	opened, err := note.Open(signed, note.VerifierList(keys...))
	if unverified, ok := errors.AsType[*note.UnverifiedNoteError](err); ok {
		return nil, &OtherKeyError{Signer: unverified.Note.UnverifiedSigs[0].Name, Text: unverified.Note.Text}
	}
	if err != nil {
		return nil, fmt.Errorf("was changed, or was not signed by this key (%w)", err)
	}
	// Lenient base64 ignores some bits of the last character, so a changed note could pass. Strict base64 does not.
	if _, err := base64.StdEncoding.Strict().DecodeString(opened.Sigs[0].Base64); err != nil {
		return nil, errors.New("has a signature that was changed")
	}
	return opened, nil
}

package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"linkledger/audit"
	"linkledger/wire"
)

// This file reads keys, checkpoints and proofs as people save them. It undoes only what no signature or hash covers.

// asUTF8 drops a byte order mark, and decodes UTF-16 if the mark says so.
func asUTF8(saved io.Reader) io.Reader {
	return transform.NewReader(saved, unicode.BOMOverride(transform.Nop))
}

func readSaved(path string) ([]byte, error) {
	saved, err := os.ReadFile(path) //nolint:gosec // The user's own file.
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(asUTF8(bytes.NewReader(saved)))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("%s is empty", path)
	case bytes.IndexByte(text, 0) >= 0:
		return nil, fmt.Errorf("%s is not text in UTF-8, or in UTF-16 with a byte order mark", path)
	}
	return text, nil
}

// reencodedAdvice is for a file whose text may have passed through another character set.
const reencodedAdvice = "Windows PowerShell's > changes every character that is not ASCII. " +
	`Save the file again with cmd /c "linkledger ... > FILE", and keep it in UTF-8`

// readPublicKeys takes keys, or files that each hold one. A key that is given twice counts once.
func readPublicKeys(arguments []string) ([]note.Verifier, error) {
	var keys []note.Verifier
	seen := map[string]bool{}
	for _, argument := range arguments {
		text, err := publicKeyText(argument)
		if err != nil {
			return nil, fmt.Errorf("--public-key: %w", err)
		}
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

func publicKeyText(argument string) (string, error) {
	if !isFile(argument) {
		return strings.TrimSpace(argument), nil
	}
	text, err := readSaved(argument)
	// It may have been saved from the API, or with --json.
	var wrapped wire.PublicKey
	if json.Unmarshal(text, &wrapped) == nil {
		return string(wrapped.PublicKey), nil
	}
	return strings.TrimSpace(string(text)), err
}

func isFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A signedCheckpoint is a checkpoint whose signature has been checked, with the note that it was read from.
type signedCheckpoint struct {
	audit.Checkpoint
	note string
}

func openCheckpoint(signed string, keys []note.Verifier) (signedCheckpoint, error) {
	checkpoint, err := audit.OpenCheckpoint([]byte(signed), keys...)
	return signedCheckpoint{Checkpoint: checkpoint, note: signed}, err
}

// noteShape matches a checkpoint's four lines and its signature, with any spacing and line ends. What stands before
// the signer's name is a dash outside ASCII, which many programs turn into something else.
var noteShape = regexp.MustCompile(`^\s*(\S+)\s+(\d+)\s+(\S+)\s+(\S+)\s+\S+ (\S+ \S+)\s*$`)

func readCheckpoint(path string, keys []note.Verifier) (signedCheckpoint, error) {
	text, err := readSaved(path)
	if err != nil {
		return signedCheckpoint{}, err
	}
	// It may have been saved from the API, or with --json.
	var wrapped wire.Checkpoint
	if json.Unmarshal(text, &wrapped) == nil {
		text = []byte(wrapped.Checkpoint)
	}
	if !noteShape.Match(text) {
		return signedCheckpoint{}, fmt.Errorf("%s is not one whole checkpoint, as `linkledger audit checkpoint` "+
			"prints it: four lines, an empty one and a signature", path)
	}
	checkpoint, err := openCheckpoint(string(noteShape.ReplaceAll(text, []byte("$1\n$2\n$3\n$4\n\n— $5\n"))), keys)
	if err != nil {
		return signedCheckpoint{}, fmt.Errorf("%s: %w", path, err)
	}
	return checkpoint, nil
}

func readConsistencyProof(path string) (audit.ConsistencyProof, error) {
	text, err := readSaved(path)
	if err != nil {
		return audit.ConsistencyProof{}, err
	}
	var proof audit.ConsistencyProof
	if err := json.Unmarshal(text, &proof); err != nil || proof.From < 1 || proof.To < proof.From {
		return proof, fmt.Errorf("%s is not a proof as `linkledger audit consistency` writes it", path)
	}
	return proof, nil
}

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
	"linkledger/wire"
)

// verifiedLog is what `audit verify --log --json` prints, about the largest checkpoint.
type verifiedLog struct {
	Events      int64                   `json:"events"`
	LaterEvents int64                   `json:"laterEvents"`
	Restarts    []audit.ExportedRestart `json:"restarts"`
	Root        tlog.Hash               `json:"root"`
	SignedAt    time.Time               `json:"signedAt"`
}

func (c *verifyCommand) verifyLog(term terminal, keys []note.Verifier) error {
	var checkpoints []audit.Checkpoint
	for _, path := range c.Checkpoint {
		checkpoint, err := readCheckpoint(path, keys)
		if err != nil {
			return err
		}
		checkpoints = append(checkpoints, checkpoint)
	}
	export, err := os.Open(c.Log)
	if err != nil {
		return err
	}
	defer export.Close() //nolint:errcheck // It is only read.
	report, err := audit.CompareExport(export, checkpoints...)
	if err != nil {
		return fmt.Errorf("NOT VERIFIED: %w", err)
	}
	if err := report.Err(); err != nil {
		fmt.Fprint(term.log, report.ExplainBreaks())
		return fmt.Errorf("NOT VERIFIED: %w", err)
	}
	largest := report.Held[len(report.Held)-1]
	later := report.Events - largest.N
	if c.JSON {
		return printJSON(term.out, verifiedLog{
			Events: largest.N, LaterEvents: later, Root: largest.Hash, SignedAt: largest.Time,
			Restarts: append([]audit.ExportedRestart{}, report.Restarts...),
		})
	}
	for _, held := range report.Held {
		fmt.Fprintf(term.out, "Verified: the log's first %d events are those signed at %s, with the root %s.\n",
			held.N, timeText(held.Time), held.Hash)
	}
	if later > 0 {
		fmt.Fprintf(term.out, "Events after those, of which this checkpoint proves nothing: %d.\n", later)
	}
	for _, restart := range report.Restarts {
		fmt.Fprintln(term.out, report.Describe(restart))
	}
	return nil
}

func readCheckpoint(path string, keys []note.Verifier) (audit.Checkpoint, error) {
	signed, err := os.ReadFile(path) //nolint:gosec // The user's own file.
	if err != nil {
		return audit.Checkpoint{}, err
	}
	// It may have been saved from the API, or with --json.
	var wrapped wire.Checkpoint
	if json.Unmarshal(signed, &wrapped) == nil {
		signed = []byte(wrapped.Checkpoint)
	}
	checkpoint, err := audit.OpenCheckpoint(signed, keys...)
	if err != nil {
		return audit.Checkpoint{}, fmt.Errorf("NOT VERIFIED: %s: %w", path, err)
	}
	return checkpoint, nil
}

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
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
		explainBreak(term, report)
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
		fmt.Fprintln(term.out, describeRestart(report, restart))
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

// explainBreak shows what the log records about a failed checkpoint, and how much of the failure that can explain.
func explainBreak(term terminal, report audit.ExportReport) {
	for _, broken := range report.Broken {
		fmt.Fprintf(term.log, "The log does not extend the checkpoint of %d events, signed at %s.\n",
			broken.N, timeText(broken.Time))
		if len(report.Restarts) == 0 {
			fmt.Fprintln(term.log, "  It records no restore or recovery.")
		}
		for _, restart := range report.Restarts {
			fmt.Fprintln(term.log, "  "+describeRestart(report, restart))
			fmt.Fprintln(term.log, "    "+judgeRestart(report, restart, broken))
		}
	}
	for _, word := range report.Acknowledgements {
		fmt.Fprintf(term.log, "Line %d records that the account %q acknowledged a break at %s, with the reason %q.%s\n",
			word.Line, word.Account, timeText(word.At), word.Reason, unsigned(report, word.Line))
	}
}

func describeRestart(report audit.ExportReport, restart audit.ExportedRestart) string {
	return fmt.Sprintf("Line %d records %s.%s", restart.Line, restart.Restart, unsigned(report, restart.Line))
}

// unsigned warns of a line that anyone who handled the export could have written.
func unsigned(report audit.ExportReport, line int64) string {
	if line <= report.Proven() {
		return ""
	}
	return " No checkpoint given here covers that line."
}

// judgeRestart says how far a restore or a recovery explains a checkpoint that the log does not extend.
func judgeRestart(report audit.ExportReport, restart audit.ExportedRestart, broken audit.Checkpoint) string {
	var sentences []string
	switch restart.BearingOn(broken) {
	case audit.BeforeCheckpoint:
		return "That does not explain it: the checkpoint was signed afterwards."
	case audit.KeptCheckpoint:
		return "That does not explain it: every event of the checkpoint should have been kept."
	case audit.SameSecond:
		sentences = append(sentences, "The checkpoint is of the same second, and may have been signed afterwards. "+
			"If so, this explains nothing.")
	case audit.MayExplain:
	}
	for _, other := range report.Broken {
		if restart.BearingOn(other) == audit.KeptCheckpoint && !report.MayBeExplained(other) {
			return fmt.Sprintf("That does not explain it: the checkpoint of %d events should have been kept, "+
				"and fails too.", other.N)
		}
	}
	sentences = append(sentences, fmt.Sprintf(
		"That can explain the loss of events after the first %d, but no change to those.", restart.Kept))
	// A checkpoint that covers the record was signed afterwards, so it cannot show what the log was like before.
	var unchanged int64
	for _, held := range report.Held {
		if held.N <= restart.Kept && restart.BearingOn(held) != audit.BeforeCheckpoint {
			unchanged = held.N
		}
	}
	if unchanged == 0 {
		sentences = append(sentences, "Nothing here shows that they are unchanged: add an earlier --checkpoint.")
	} else {
		sentences = append(sentences,
			fmt.Sprintf("An earlier checkpoint shows that the first %d are unchanged.", unchanged))
	}
	return strings.Join(sentences, " ")
}

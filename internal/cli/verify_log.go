package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"linkledger/audit"
)

// powerShellMark is the byte order mark of the UTF-16 that Windows PowerShell writes.
const powerShellMark = "\xff\xfe"

// verifiedLog is what `audit verify --log --json` prints, about the largest checkpoint.
type verifiedLog struct {
	Events         int64                   `json:"events"`
	LaterEvents    int64                   `json:"laterEvents"`
	ErasedValues   int64                   `json:"erasedValues"`
	WithheldValues int64                   `json:"withheldValues"`
	Restarts       []audit.ExportedRestart `json:"restarts"`
	Root           tlog.Hash               `json:"root"`
	SignedAt       time.Time               `json:"signedAt"`
}

func (c *verifyCommand) verifyLog(term terminal, keys []note.Verifier) error {
	checkpoints, err := c.readCheckpoints(keys)
	if err != nil {
		return err
	}
	export, err := os.Open(c.Log)
	if err != nil {
		return err
	}
	defer export.Close() //nolint:errcheck // It is only read.
	saved := bufio.NewReader(export)
	start, _ := saved.Peek(len(powerShellMark)) // A failure to read comes again below.
	fromPowerShell := bytes.Equal(start, []byte(powerShellMark))
	report, err := audit.CompareExport(asUTF8(saved), checkpoints...)
	if err != nil {
		return notVerified(err)
	}
	if err := report.Err(); err != nil {
		fmt.Fprint(term.log, report.ExplainBreaks())
		if fromPowerShell {
			fmt.Fprintf(term.log, "%s is in UTF-16, so saving it may be the cause. %s.\n", c.Log, reencodedAdvice)
		}
		return notVerified(err)
	}
	largest := report.Held[len(report.Held)-1]
	later := report.Events - largest.N
	if c.JSON {
		return printJSON(term.out, verifiedLog{
			Events: largest.N, LaterEvents: later, Root: largest.Hash, SignedAt: largest.Time,
			ErasedValues: report.Erased, WithheldValues: report.Withheld,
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
	fmt.Fprint(term.out, describeAbsent(report.Absent))
	if report.LastErasure > largest.N {
		fmt.Fprintf(term.out, "Line %d records an erasure. No checkpoint given here covers that line.\n",
			report.LastErasure)
	}
	for _, restart := range report.Restarts {
		fmt.Fprintln(term.out, report.Describe(restart))
	}
	return nil
}

// describeAbsent gives a line for each kind of private value of which a file has only the digest.
func describeAbsent(absent audit.Absent) (lines string) {
	if absent.Erased > 0 {
		lines += fmt.Sprintf("Private values that were erased, as the log records: %d.\n", absent.Erased)
	}
	if absent.Withheld > 0 {
		lines += fmt.Sprintf("Private values that are withheld, as secrets or from this reader: %d.\n", absent.Withheld)
	}
	return lines
}

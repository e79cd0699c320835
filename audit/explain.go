package audit

import (
	"fmt"
	"strings"
	"time"
)

// ExplainBreaks gives lines for an auditor to read: what the log records about each checkpoint that it does not
// extend, and how much of that failure the record can explain.
func (r ExportReport) ExplainBreaks() string {
	var text strings.Builder
	for _, broken := range r.Broken {
		fmt.Fprintf(&text, "The log does not extend the checkpoint of %d events, signed at %s.\n",
			broken.N, broken.Time.UTC().Format(time.RFC3339))
		if len(r.Restarts) == 0 {
			fmt.Fprintln(&text, "  It records no restore or recovery.")
		}
		for _, restart := range r.Restarts {
			fmt.Fprintf(&text, "  %s\n    %s\n", r.Describe(restart), r.judge(restart, broken))
		}
	}
	for _, ack := range r.Acknowledgements {
		fmt.Fprintf(&text, "Line %d records that the account %q acknowledged a break at %s, with the reason %q.%s\n",
			ack.Line, ack.Account, ack.At.UTC().Format(time.RFC3339), ack.Reason, r.warnIfUnsigned(ack.Line))
	}
	return text.String()
}

// Describe says where the export records a restore or a recovery, and whether a checkpoint covers that record.
func (r ExportReport) Describe(restart ExportedRestart) string {
	return fmt.Sprintf("Line %d records %s.%s", restart.Line, restart.Restart, r.warnIfUnsigned(restart.Line))
}

// warnIfUnsigned gives a warning for a line that anyone who handled the export could have written.
func (r ExportReport) warnIfUnsigned(line int64) string {
	if line <= r.Proven() {
		return ""
	}
	return " No checkpoint given here covers that line."
}

// judge says how far a restore or a recovery explains a checkpoint that the log does not extend.
func (r ExportReport) judge(restart ExportedRestart, broken Checkpoint) string {
	var verdict string
	switch restart.BearingOn(broken) {
	case BeforeCheckpoint:
		return "That does not explain it: the checkpoint was signed afterwards."
	case KeptCheckpoint:
		return "That does not explain it: every event of the checkpoint should have been kept."
	case SameSecond:
		verdict = "The checkpoint is of the same second, and may have been signed afterwards. " +
			"If so, this explains nothing. "
	case MayExplain:
	}
	for _, other := range r.Broken {
		if restart.BearingOn(other) == KeptCheckpoint && !r.MayBeExplained(other) {
			return fmt.Sprintf("That does not explain it: the checkpoint of %d events should have been kept, "+
				"and fails too.", other.N)
		}
	}
	verdict += fmt.Sprintf("That can explain the loss of events after the first %d, but no change to those. ",
		restart.Kept)
	// A checkpoint that covers the record was signed afterwards, so it cannot show what the log was like before.
	var unchanged int64
	for _, held := range r.Held {
		if held.N <= restart.Kept && restart.BearingOn(held) != BeforeCheckpoint {
			unchanged = held.N
		}
	}
	if unchanged == 0 {
		return verdict + "Nothing here shows that they are unchanged: add an earlier --checkpoint."
	}
	return verdict + fmt.Sprintf("An earlier checkpoint shows that the first %d are unchanged.", unchanged)
}

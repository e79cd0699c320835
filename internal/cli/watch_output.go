package cli

import (
	"fmt"

	"linkledger/audit"
)

// watchResult is what `audit watch --json` prints.
type watchResult struct {
	Verified bool   `json:"verified"`
	Error    string `json:"error,omitempty"`
	// Kept is the state's checkpoint before the run, and Shown is the server's.
	Kept     verifiedCheckpoint `json:"kept,omitzero"`
	Shown    verifiedCheckpoint `json:"shown,omitzero"`
	Restarts []watchedRestart   `json:"restarts"`
	Evidence string             `json:"evidence,omitempty"`
}

type watchedRestart struct {
	audit.Restart
	// Proven means that the server's checkpoint is proved to cover the record.
	Proven bool `json:"proven"`
}

func (w *watch) result(failure error) watchResult {
	result := watchResult{
		Verified: failure == nil,
		Kept:     newVerifiedCheckpoint(w.kept.Checkpoint),
		Shown:    newVerifiedCheckpoint(w.shown.Checkpoint),
		Restarts: []watchedRestart{},
		Evidence: w.evidence,
	}
	if failure != nil {
		result.Error = failure.Error()
	}
	for _, restart := range w.restarts {
		watched := watchedRestart{Restart: restart.Restart, Proven: restart.ProvenIn(w.shown.Tree)}
		result.Restarts = append(result.Restarts, watched)
	}
	return result
}

// print shows the run to a person. Main prints the failure itself.
func (w *watch) print(failure error) {
	out := w.api.term.out
	shown := describeCheckpoint(w.shown.Checkpoint)
	switch {
	case failure != nil:
		out = w.api.term.log
	case w.isFirstRun():
		fmt.Fprintf(out, "First run, with nothing to compare: saved the %s in %s.\n", shown, w.state.path)
	default:
		fmt.Fprintf(out, "Verified: the %s extends the %s.\n", shown, describeCheckpoint(w.kept.Checkpoint))
		if w.shown.Origin != w.kept.Origin {
			fmt.Fprintf(out, "The key has changed. Leave out the old --public-key, %s, from now on.\n", w.kept.Origin)
		}
	}
	for _, restart := range w.restarts {
		fmt.Fprintf(out, "The log records %s.\n  %s\n", restart.Restart, w.standingOf(restart))
		if !w.isFirstRun() && !w.extends && w.shown.N > 0 {
			fmt.Fprintf(out, "  %s\n", w.bearingOf(restart))
		}
	}
}

// standingOf says how far a record can be believed.
func (w *watch) standingOf(restart audit.RecordedRestart) string {
	switch {
	case restart.ProvenIn(w.shown.Tree):
		return "That record is in the log that the server signed. What it says is the operator's word."
	case restart.Event != nil:
		return "The proof of that record FAILS: it is not in the log that the server signed."
	}
	return "That is the server's word alone: no signature or proof covers it here."
}

// bearingOf says how far a record explains a log that does not extend the state's checkpoint.
func (w *watch) bearingOf(restart audit.RecordedRestart) string {
	switch restart.BearingOn(w.kept.Checkpoint) {
	case audit.BeforeCheckpoint:
		return "It does not explain the failure: the last checkpoint seen was signed afterwards."
	case audit.KeptCheckpoint:
		return "It does not explain the failure: every event of the last checkpoint seen should have been kept."
	case audit.MayExplain, audit.SameSecond:
	}
	return "It can explain lost events, but not changed ones. " +
		"To rule those out, give `audit verify` an earlier checkpoint and a new one."
}

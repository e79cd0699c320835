package domain

import (
	"slices"
	"time"
)

// The jobs that begin a new epoch of a log.
const (
	JobRestore Job = "restore"
	JobRecover Job = "recover"
)

// A LogID names one installation's log for good: a backup and restore keep it. It is the log's first epoch.
type LogID string

// An Epoch names the part of a log's history from one start, restore or recovery to the next. Caches and bookmarks
// store it, so that they are never used with a log whose history differs.
type Epoch string

// LogStarted is a log's first event. A restore or a recovery adds another, which begins a new epoch.
type LogStarted struct {
	Epoch          Epoch          `json:"epoch"`
	PermutationKey PermutationKey `json:"-"`
	// RestoredFrom is when the backup was taken.
	RestoredFrom time.Time `json:"restoredFrom,omitzero"`
	// RecoveryReason is the operator's explanation of why the log had lost events that its read models had seen.
	RecoveryReason Reason `json:"recoveryReason,omitempty"`
}

// A Ledger is what a log says about itself. The zero Ledger is that of a log that was never started.
type Ledger struct {
	ID LogID
	// LogStarted began the current epoch.
	LogStarted
	// Epochs are all that the log has had, oldest first.
	Epochs []Epoch
	StreamEnd
}

// Exists reports whether the log was ever started.
func (l Ledger) Exists() bool { return l.ID != "" }

// Evolve applies a recorded event.
func (l Ledger) Evolve(fact Fact) Ledger {
	if started, ok := fact.Event.(LogStarted); ok {
		if !l.Exists() {
			l.ID = LogID(started.Epoch)
		}
		l.LogStarted = started
		l.Epochs = append(slices.Clip(l.Epochs), started.Epoch)
	}
	l.StreamEnd = endAfter(fact)
	return l
}

func (LogStarted) Type() EventType { return "LogStarted" }

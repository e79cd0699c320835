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

// An Epoch names one life of a log. Caches and bookmarks carry it, so that
// they are never taken for another log's.
type Epoch string

// LogStarted is a log's first event. A restore or a recovery adds another, which begins a new epoch.
type LogStarted struct {
	Epoch          Epoch          `json:"epoch"`
	PermutationKey PermutationKey `json:"-"`
	// RestoredFrom is when the backup was taken.
	RestoredFrom time.Time `json:"restoredFrom,omitzero"`
	// RecoveryReason is the operator's account of why the log had lost events that its read models had seen.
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

// IDBlockReserved gives one process a run of IDs. Those that it leaves unused are never used.
type IDBlockReserved struct {
	First ID `json:"first"`
	Count ID `json:"count"`
}

func (LogStarted) Type() EventType      { return "LogStarted" }
func (IDBlockReserved) Type() EventType { return "IDBlockReserved" }

const idBlockSize = 10_000

// ErrIDsExhausted means that every generated code has been reserved.
var ErrIDsExhausted = &Refusal{
	Kind:    Conflict,
	Cause:   "codes-exhausted",
	Message: "every generated code is used; choose an alias",
}

// End is the first ID after the block.
func (b IDBlockReserved) End() ID { return b.First + b.Count }

// Next reserves the block after this one. The zero block leads to the first.
func (b IDBlockReserved) Next() (IDBlockReserved, error) {
	if b.End() >= IDSpace {
		return IDBlockReserved{}, ErrIDsExhausted
	}
	return IDBlockReserved{First: b.End(), Count: min(idBlockSize, IDSpace-b.End())}, nil
}

// Margin reserves the IDs that may have been used since a backup of this age, in which b is the last block.
// It takes at most half of what is left, so that a wrong clock cannot use up every code.
func (b IDBlockReserved) Margin(age time.Duration) IDBlockReserved {
	const least, perSecond = 1_000_000, 5_000
	return IDBlockReserved{First: b.End(), Count: min(least+perSecond*ID(max(age, 0)/time.Second), (IDSpace-b.End())/2)}
}

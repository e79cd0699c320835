package recovery

import (
	"errors"
	"fmt"

	"linkledger/domain"
)

// What a check can find. Each error that it gives wraps one of these, and names the store and the way out.
var (
	// ErrOtherLog means that a store serves another log than the event store's, or that the event store has none.
	ErrOtherLog = errors.New("the stores do not belong together")
	// ErrRewound means that the log has lost events that a store saw.
	ErrRewound = errors.New("the log has gone back in time")
	// ErrUnfinishedRestore means that the stores hold only part of a backup.
	ErrUnfinishedRestore = errors.New(
		"a restore into these stores has not finished; run `linkledger restore` again with the same file")
	// ErrUnreachable means that a store could not be checked.
	ErrUnreachable = errors.New("cannot check")
	// errNewEpoch means that the log was restored or recovered after the process had started on it.
	errNewEpoch = errors.New("the log has begun a new epoch")
)

// IsRepairable reports whether an error is about the state of the log, which an operator can put right while a
// process waits. Any other error at a start is a mistake in the settings.
func IsRepairable(err error) bool {
	return errors.Is(err, ErrRewound) || errors.Is(err, ErrUnfinishedRestore)
}

// owner says whose a store is, as far as its contents tell.
func (c Contents) owner() string {
	switch {
	case c.Label.Log != "":
		return "serves the log " + string(c.Label.Log)
	case len(c.Marks) > 0:
		return "serves a log with the epoch " + string(c.Marks[0].Epoch)
	case len(c.Clicked) > 0:
		return fmt.Sprintf("has the clicks of a log with the link %q", c.Clicked[0].Code)
	}
	return "has the admin key of a log"
}

func otherLogError(store Store, contents Contents, logPlace string, ledger domain.Ledger) error {
	if !ledger.Exists() {
		return fmt.Errorf("%w: %s %s, but %s has no log. Nothing was changed. Put that log back, or name it with "+
			"--event-store; or run `linkledger restore FILE --take-over` with a backup of it; "+
			"or, to begin a new log, use empty stores and a new --data-dir",
			ErrOtherLog, store, contents.owner(), logPlace)
	}
	return fmt.Errorf("%w: %s %s, but %s has the log %s. Nothing was changed. "+
		"Use the stores that were used with this log, or empty ones; two logs cannot share a store",
		ErrOtherLog, store, contents.owner(), logPlace, ledger.ID)
}

func rewoundError(store Store, lost string) error {
	return fmt.Errorf("%w: it lacks %s, which %s has seen. Put the newest copy of the log back, "+
		"or else run `linkledger recover --reason TEXT` with the same settings", ErrRewound, lost, store)
}

// otherCopyError is for a store that followed another copy of the log further than this copy's backup goes.
func otherCopyError(store Store, lost string) error {
	return fmt.Errorf("%w: it lacks %s, which %s has seen in another copy of the log. If that copy is still in use, "+
		"as production is beside a drill, give this one empty stores. If it is lost, "+
		"run `linkledger recover --reason TEXT` with the same settings", ErrRewound, lost, store)
}

package recovery

import (
	"context"
	"fmt"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// clockAllowance is how far the clocks of two machines may differ before that could be taken for a rewind.
const clockAllowance = time.Minute

// A Log is what stores are checked against.
type Log struct {
	// Store is nil if the log cannot be read, because it has no file or is still in a backup.
	Store eventstore.Store
	// Place names it for people.
	Place string
}

// A checker decides whether a store's contents fit a log. The ledger must have been read after the contents, or a
// store that has just moved on with its log would seem to be ahead of it.
type checker struct {
	log    Log
	ledger domain.Ledger
}

// check gives nil for a store that may be used. It wraps ErrOtherLog or ErrRewound for one that may not, and
// any other error is the log's.
func (c checker) check(ctx context.Context, store Store, contents Contents) error {
	if contents.isEmpty() {
		return nil
	}
	ours, err := c.isOurs(ctx, contents)
	if err != nil {
		return err
	}
	if !ours {
		return otherLogError(store, contents, c.log.Place, c.ledger)
	}
	if c.lacksEpoch(contents.Label) {
		return rewoundError(store, "the epoch "+string(contents.Label.Epoch))
	}
	if c.log.Store == nil {
		return nil
	}
	for _, mark := range contents.Marks {
		lost, err := c.hasLost(ctx, store.Kind, contents.Label, mark)
		if err != nil {
			return err
		}
		if lost && mark.Epoch != c.ledger.Epoch {
			return otherCopyError(store, describe(mark.Bookmark))
		}
		if lost {
			return rewoundError(store, describe(mark.Bookmark))
		}
	}
	return nil
}

func describe(at eventstore.Bookmark) string {
	return fmt.Sprintf("the event %s of %s", at.EventID, at.Stream)
}

// isOurs reports whether a store serves this log. Its label says so. A store of format version 1 has no label, so it
// is recognised by its marks or its clicks.
func (c checker) isOurs(ctx context.Context, contents Contents) (bool, error) {
	switch {
	case !c.ledger.Exists():
		return false, nil
	case contents.Label.Log != "":
		return contents.Label.Log == c.ledger.ID, nil
	case len(contents.Marks) > 0:
		ofOurEpoch := func(mark eventstore.Mark) bool { return c.hasEpoch(mark.Epoch) }
		return slices.ContainsFunc(contents.Marks, ofOurEpoch), nil
	case len(contents.Clicked) > 0 && c.log.Store != nil:
		return hasClickedLinks(ctx, c.log.Store, contents.Clicked)
	}
	return true, nil
}

func (c checker) hasEpoch(epoch domain.Epoch) bool { return slices.Contains(c.ledger.Epochs, epoch) }

// lacksEpoch reports whether the log has lost the restore or recovery that a store's label names.
// An epoch that began before the log's own is void, whether or not the log knows of it.
func (c checker) lacksEpoch(label Label) bool {
	if label.Epoch == "" || c.hasEpoch(label.Epoch) {
		return false
	}
	return len(c.ledger.Epochs) == 1 || label.Began.After(c.ledger.UpdatedAt)
}

// hasLost reports whether a mark that is not void names an event that the log does not have.
func (c checker) hasLost(ctx context.Context, kind Kind, label Label, mark eventstore.Mark) (bool, error) {
	at := mark.Bookmark
	if at.Stream == "" {
		return false, nil
	}
	if mark.Epoch == c.ledger.Epoch {
		held, err := c.log.Store.Holds(ctx, at)
		return !held, err
	}
	if c.isVoid(kind, label, mark) {
		return false, nil
	}
	held, err := holdsAnywhere(ctx, c.log.Store, at)
	return !held, err
}

// isVoid reports whether a restore or recovery has made a mark of another epoch meaningless. Most such marks are.
func (c checker) isVoid(kind Kind, label Label, mark eventstore.Mark) bool {
	if mark.Epoch != label.Epoch {
		return true
	}
	// The restore was never shown this dashboard, or it would have labelled it. Emptying it
	// would destroy the last copy of whatever the backup lacks.
	if kind == Dashboard && !c.ledger.RestoredFrom.IsZero() {
		return false
	}
	// A mark that was set well after the new epoch began means that another copy of the log
	// lives on, as production does beside a drill, and that this store is that copy's.
	written, known := writtenAt(mark.Bookmark)
	return !known || written.Before(c.ledger.UpdatedAt.Add(clockAllowance))
}

// writtenAt reads an event's time from its ID. All but a few IDs, such as those of imported links, hold one.
func writtenAt(at eventstore.Bookmark) (time.Time, bool) {
	const timeOrdered = 7
	return time.Unix(at.EventID.Time().UnixTime()), at.EventID.Version() == timeOrdered
}

// holdsAnywhere reports whether the log has an event, at whatever position.
func holdsAnywhere(ctx context.Context, log eventstore.Reader, at eventstore.Bookmark) (bool, error) {
	records, err := log.ReadStream(ctx, at.Stream)
	return slices.ContainsFunc(records, func(record eventstore.Record) bool { return record.ID == at.EventID }), err
}

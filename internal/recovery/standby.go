package recovery

import (
	"context"
	"fmt"

	"linkledger/eventstore"
)

// CheckStandby takes the event that began a standby's log, if it has one, and fails if that is another log.
// A standby cannot be labelled, and needs no mark: it is read only as far as the log is known to agree with it.
func CheckStandby(ctx context.Context, log eventstore.Reader, place string, start eventstore.Bookmark) error {
	if start.Stream == "" {
		return nil
	}
	ours, err := holdsAnywhere(ctx, log, start)
	if err != nil || ours {
		return err
	}
	return fmt.Errorf("%w: the standby (%s) has another log than the event store. Nothing was changed. "+
		"Name a standby of --event-store's database, or none", ErrOtherLog, place)
}

package groupcommit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkledger/eventstore"
)

// manyTimeout is generous because no request is waiting.
const manyTimeout = time.Minute

// AppendMany makes an append of each record, in order, and commits them together.
// If one is a conflict, it says so, but the others are written.
func (w *Writer) AppendMany(ctx context.Context, records []eventstore.Record) error {
	if len(records) == 0 {
		return nil
	}
	appends := make([]Append, len(records))
	for i, record := range records {
		appends[i].Records = records[i : i+1]
		if err := eventstore.CheckAppend(record.Stream, record.Revision-1, appends[i].Records); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, manyTimeout)
	defer cancel()
	outcomes, err := w.commit(ctx, appends)
	if errors.Is(err, ErrRejected) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%w: append %d records: %w", eventstore.ErrUnavailable, len(records), err)
	}
	for i, outcome := range outcomes {
		if outcome.Conflict {
			return conflictAt(records[i])
		}
	}
	return nil
}

package recovery

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

// carryCursors gives each reaction of one epoch its place in the next. One whose event the log has lost goes back
// to where the two histories part. So it repeats nothing that they share, and misses nothing that came after.
func carryCursors(ctx context.Context, log eventstore.Reader, table *sidetable.Table, from, to domain.Epoch) error {
	cursors, err := table.Cursors(ctx, from)
	if err != nil {
		return err
	}
	for name, at := range cursors {
		if at.Stream == "" {
			continue // It has dealt with no event, and starts afresh.
		}
		held, err := log.Holds(ctx, at)
		if err == nil && !held {
			at, err = lastShared(ctx, log, at)
		}
		if err != nil {
			return err
		}
		if at.Stream == "" {
			continue
		}
		if err := table.PutCursor(ctx, name, to, at); err != nil {
			return err
		}
	}
	return nil
}

// lastShared gives the last event of the log that came before a lost one, by its position and by its time.
// It reads from the beginning, since a store may be unable to read from a position that it has lost.
func lastShared(ctx context.Context, log eventstore.Reader, lost eventstore.Bookmark) (eventstore.Bookmark, error) {
	lostAt, timeKnown := writtenAt(lost)
	var shared eventstore.Bookmark
	for {
		records, err := log.ReadAll(ctx, shared.Position, pageSize)
		if err != nil || len(records) == 0 {
			return shared, err
		}
		for _, record := range records {
			envelope, err := eventstore.DecodeEnvelope(record)
			if err != nil {
				return shared, err
			}
			// An ID holds its time only to the millisecond.
			later := timeKnown && envelope.Time.Truncate(time.Millisecond).After(lostAt)
			if later || !record.Position.Before(lost.Position) {
				return shared, nil
			}
			shared = record.Bookmark()
		}
	}
}

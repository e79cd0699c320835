package webhooks

import (
	"context"
	"slices"
	"time"

	"linkledger/eventstore"
	"linkledger/internal/reactions"
	"linkledger/internal/sidetable"
)

const (
	// chunkSize is how many records' rows are committed at once. One record may be queued for ten webhooks, and a long
	// commit would hold up the side table's other users, or run out of time on every try.
	chunkSize = 50
	// collectTime is how long a collector goes on starting chunks. It is well under the runner's time limit.
	collectTime = 5 * time.Second
)

// A rowMaker gives the rows that queue some records' events.
type rowMaker func(context.Context, []eventstore.Record) ([]sidetable.Row, error)

// collect commits each chunk's rows together with the cursor, so that each event is queued once. When its time is up
// it fails with ErrBookmarkMoved, so that the runner goes on from where it got to.
func collect(
	ctx context.Context, cursor *reactions.Reactor, from eventstore.Bookmark, records []eventstore.Record,
	makeRows rowMaker,
) error {
	began := time.Now()
	last := records[len(records)-1].Bookmark()
	for chunk := range slices.Chunk(records, chunkSize) {
		rows, err := makeRows(ctx, chunk)
		if err != nil {
			return err
		}
		reached := chunk[len(chunk)-1].Bookmark()
		timeIsUp := time.Since(began) > collectTime
		if len(rows) == 0 && reached != last && !timeIsUp {
			continue
		}
		if err := cursor.Commit(ctx, from, reached, rows); err != nil {
			return err
		}
		if timeIsUp {
			return eventstore.ErrBookmarkMoved
		}
		from = reached
	}
	return nil
}

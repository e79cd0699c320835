package backup

import (
	"bytes"
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
)

// eventBatch is large because a commit rewrites every index page that it touches, and IDs and stream names are
// scattered.
const eventBatch = 25_000

// A logFiller passes over the events that a log already holds, and appends the rest. So it writes nothing to a log that
// is not a prefix.
type logFiller struct {
	log     eventstore.Store
	held    pager
	pending batch[eventstore.Record]
	count   int64
}

func newLogFiller(log eventstore.Store) *logFiller {
	l := &logFiller{log: log, held: pager{log: log}}
	l.pending = batch[eventstore.Record]{limit: eventBatch, store: log.AppendMany}
	return l
}

func (l *logFiller) add(ctx context.Context, record eventstore.Record, same func(a, b eventstore.Record) bool) error {
	l.count++
	held, found, err := l.held.next(ctx)
	switch {
	case err != nil:
		return err
	case !found:
		return l.pending.add(ctx, record)
	case !same(held, record):
		return fmt.Errorf(
			"%w: event %d of %s is not the backup's; restore into an empty one",
			ErrOtherData, held.Revision, held.Stream,
		)
	}
	return nil
}

func sameID(a, b eventstore.Record) bool { return a.ID == b.ID }

func sameBytes(a, b eventstore.Record) bool {
	return a.ID == b.ID && bytes.Equal(a.Envelope, b.Envelope) && bytes.Equal(a.Data, b.Data) &&
		bytes.Equal(a.Private, b.Private)
}

// finish adds the closing events, and counts the log, since nothing locks other writers out of a server.
func (l *logFiller) finish(ctx context.Context, closing []eventstore.Record) error {
	for _, record := range closing {
		if err := l.add(ctx, record, sameID); err != nil {
			return err
		}
	}
	if err := l.pending.flush(ctx); err != nil {
		return err
	}
	all := pager{log: l.log}
	for count := int64(0); ; count++ {
		record, found, err := all.next(ctx)
		switch {
		case err != nil || !found && count >= l.count:
			return err
		case !found || count >= l.count && !isMending(record):
			return fmt.Errorf("%w: it should have the %d events of the backup and its restore, and no other; "+
				"stop whatever writes to it, and restore into an empty one", ErrOtherData, l.count)
		}
	}
}

// isMending reports whether a record comes from an interrupted take-over, which follows the closing events.
func isMending(record eventstore.Record) bool {
	envelope, err := eventstore.DecodeEnvelope(record)
	return err == nil && envelope.Actor == domain.JobRecover.Actor()
}

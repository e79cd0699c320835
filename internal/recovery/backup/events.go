package backup

import (
	"bytes"
	"context"
	"fmt"
	"maps"

	"linkledger/domain"
	"linkledger/eventstore"
)

// eventBatch is large because a commit rewrites every index page that it touches, and IDs and stream names are
// scattered.
const eventBatch = 25_000

// A logFiller skips the events that a log already holds, and appends the rest. It writes nothing to a log whose events
// are not the backup's first.
type logFiller struct {
	log     eventstore.Store
	held    pager
	pending batch[eventstore.Record]
	count   int64
}

func newLogFiller(log eventstore.Store) *logFiller {
	return &logFiller{
		log:     log,
		held:    pager{log: log},
		pending: batch[eventstore.Record]{limit: eventBatch, store: log.AppendMany},
	}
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
			errOtherData, held.Revision, held.Stream,
		)
	}
	return nil
}

func sameID(a, b eventstore.Record) bool { return a.ID == b.ID }

// sameEvent compares digests, since the log may already give a blank for a value that the backup has.
func sameEvent(a, b eventstore.Record) bool {
	if a.ID != b.ID || !bytes.Equal(a.Envelope, b.Envelope) || !bytes.Equal(a.Data, b.Data) {
		return false
	}
	if bytes.Equal(a.Private, b.Private) {
		return true
	}
	first, firstErr := a.StoredValues()
	second, secondErr := b.StoredValues()
	sameDigest := func(a, b eventstore.PrivateValue) bool { return a.Digest() == b.Digest() }
	return firstErr == nil && secondErr == nil && maps.EqualFunc(first, second, sameDigest)
}

// finish adds the final events, and then counts the log's events, since nothing locks other writers out of a server.
func (l *logFiller) finish(ctx context.Context, finalEvents []eventstore.Record) error {
	for _, record := range finalEvents {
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
		expected := count < l.count
		switch {
		case err != nil:
			return err
		case !found && !expected:
			return nil
		case !found, !expected && !isRepair(record):
			return fmt.Errorf("%w: it should have the %d events of the backup and its restore, and no other; "+
				"stop whatever writes to it, and restore into an empty one", errOtherData, l.count)
		}
	}
}

// isRepair reports whether a record comes from an interrupted take-over, which follows the final events.
func isRepair(record eventstore.Record) bool {
	envelope, err := eventstore.DecodeEnvelope(record)
	return err == nil && envelope.Actor == domain.JobRecover.Actor()
}

package backup

import (
	"errors"
	"time"

	"github.com/google/uuid"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
)

// finalEvents move the ID allocator on, begin a new epoch, pause deliveries, and name the one key that the log is now
// sealed with, if any. Their IDs come from the backup, so that a restore that resumes knows them. The epoch does not:
// two restores of one backup go different ways.
func (f *File) finalEvents(now time.Time, keys Keys) ([]eventstore.Record, error) {
	block, _ := f.newest[eventstore.IDStream].Body.(domain.IDBlockReserved) // A log may have reserved none.
	started := domain.LogStarted{
		Epoch:          commands.NewEpoch(),
		PermutationKey: f.Ledger.PermutationKey,
		RestoredFrom:   f.Time,
	}

	margin, marginErr := f.finalEvent(eventstore.IDStream, block.Margin(now.Sub(f.Time)), now)
	start, startErr := f.finalEvent(eventstore.EpochStream, started, now)
	pause, pauseErr := f.finalEvent(eventstore.DeliveryStream, domain.DeliveriesPaused{}, now)
	events := []eventstore.Record{margin, start, pause}
	if err := errors.Join(marginErr, startErr, pauseErr); err != nil || keys.Sealing == "" {
		return events, err
	}
	sealed, err := f.finalEvent(eventstore.EncryptionStream, domain.SealedWithOnly(keys.Sealing, keys.All), now)
	return append(events, sealed), err
}

// finalEvent gives the record that follows the backup's last in a stream.
func (f *File) finalEvent(stream eventstore.Stream, body domain.Event, now time.Time) (eventstore.Record, error) {
	id := func(purpose string) uuid.UUID { return uuid.NewSHA1(uuid.Nil, []byte(f.SHA256+"/"+purpose)) }
	envelope := eventstore.Envelope{
		ID: id(string(stream)), Stream: stream, Operation: id("operation"), Time: domain.Instant(now),
		Actor: domain.JobRestore.Actor(),
	}
	if last, found := f.newest[stream]; found {
		envelope.Revision = last.Revision + 1
		if last.Time.After(envelope.Time) {
			envelope.Time = last.Time
		}
	}
	return eventstore.Encode(envelope, body)
}

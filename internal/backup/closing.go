package backup

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A ledger is where a backup leaves the two streams that a restore adds to.
type ledger struct {
	started            domain.LogStarted
	block              domain.IDBlockReserved
	lastStart, lastIDs eventstore.Envelope
}

func ledgerOf(newest map[eventstore.Stream]eventstore.Record) (l ledger, err error) {
	if l.started, l.lastStart, err = lastOf[domain.LogStarted](newest, eventstore.EpochStream); err != nil {
		return l, err
	}
	if l.started.Epoch == "" {
		return l, errors.New("its log was never started")
	}
	l.block, l.lastIDs, err = lastOf[domain.IDBlockReserved](newest, eventstore.IDStream)
	return l, err
}

func lastOf[E domain.Event](newest map[eventstore.Stream]eventstore.Record, stream eventstore.Stream) (body E, last eventstore.Envelope, err error) {
	record, found := newest[stream]
	if !found {
		return body, eventstore.Envelope{Stream: stream, Revision: eventstore.NoStream}, nil
	}
	decoded, err := eventstore.Decode(record)
	if err != nil {
		return body, last, err
	}
	body, expected := decoded.Body.(E)
	if !expected {
		return body, last, fmt.Errorf("%s does not belong in %s", record.Type, stream)
	}
	return body, decoded.Envelope, nil
}

// closingEvents move the ID allocator on, and then begin a new epoch. Their IDs come from the backup, so that a restore
// that resumes knows them. The epoch does not: two restores of one backup go different ways, and may share a cache.
func (f *File) closingEvents(now time.Time) ([]eventstore.Record, error) {
	id := func(purpose string) uuid.UUID { return uuid.NewSHA1(uuid.Nil, []byte(f.SHA256+"/"+purpose)) }
	after := func(last eventstore.Envelope, body domain.Event) (eventstore.Record, error) {
		return eventstore.Encode(eventstore.Envelope{
			ID: id(string(last.Stream)), Stream: last.Stream, Revision: last.Revision + 1, Operation: id("operation"),
			Time: slices.MaxFunc([]time.Time{domain.Instant(now), last.Time}, time.Time.Compare), Actor: domain.JobRestore.Actor(),
		}, body)
	}
	epoch := make([]byte, 8)
	rand.Read(epoch)
	margin, marginErr := after(f.ledger.lastIDs, f.ledger.block.Margin(now.Sub(f.Time)))
	start, startErr := after(f.ledger.lastStart, domain.LogStarted{
		Epoch: domain.Epoch(hex.EncodeToString(epoch)), PermutationKey: f.ledger.started.PermutationKey, RestoredFrom: f.Time,
	})
	return []eventstore.Record{margin, start}, errors.Join(marginErr, startErr)
}

// Package erasure finds the private values that an erasure takes, and keeps them from every reader of the log,
// whether or not the store still holds them.
package erasure

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"linkledger/domain"
	"linkledger/eventstore"
)

// MaxDelay is the longest that a process goes on reading a value that another process has listed as erased.
const MaxDelay = 250 * time.Millisecond

// A Store is a log whose erased values are read as blanks. It keeps the list of them in memory.
type Store struct {
	eventstore.Store
	// unmasked is the log beneath.
	unmasked eventstore.Store
	// snapshots, if set, may hold erased values.
	snapshots atomic.Pointer[eventstore.Snapshots]
	// refreshing lets one caller at a time read the new erasures.
	refreshing *semaphore.Weighted

	mu     sync.RWMutex
	erased map[eventKey][]listedValue
	// next is the first revision of the erasures' stream that has not been read.
	next domain.Revision
	// The list has every erasure from before asOf. One may have come at changedAt.
	asOf, changedAt time.Time
}

type eventKey struct {
	stream   eventstore.Stream
	revision domain.Revision
}

type listedValue struct {
	name eventstore.PrivateName
	// listedAt is the revision of the event that lists it.
	listedAt domain.Revision
}

// Mask gives a log that heeds its own erasures.
func Mask(log eventstore.Store) *Store {
	s := &Store{unmasked: log, refreshing: semaphore.NewWeighted(1), erased: map[eventKey][]listedValue{}}
	s.Store = eventstore.RewriteReads(log, s.mask)
	return s
}

// KeepOutOf has the Store drop the snapshots of each stream that it learns of an erasure in.
func (s *Store) KeepOutOf(snapshots *eventstore.Snapshots) { s.snapshots.Store(snapshots) }

// Append implements eventstore.Store. The process's next read heeds an erasure that it appends.
func (s *Store) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	defer s.notice(records)
	return s.unmasked.Append(ctx, stream, expected, records...)
}

// AppendMany implements eventstore.Store.
func (s *Store) AppendMany(ctx context.Context, records []eventstore.Record) error {
	defer s.notice(records)
	return s.unmasked.AppendMany(ctx, records)
}

// notice has the list read again, if the records hold an erasure that it lacks.
func (s *Store) notice(records []eventstore.Record) {
	for _, record := range slices.Backward(records) {
		if record.Stream != eventstore.ErasureStream {
			continue
		}
		s.mu.Lock()
		if record.Revision >= s.next {
			s.changedAt = time.Now()
		}
		s.mu.Unlock()
		return
	}
}

// mask comes after the read. A store is overwritten only once MaxDelay has passed, so the list then has every blank.
func (s *Store) mask(ctx context.Context, records []eventstore.Record) error {
	s.notice(records)
	if err := s.refreshIfDue(ctx); err != nil {
		return err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for i, record := range records {
		if listed := s.erased[eventKey{record.Stream, record.Revision}]; listed != nil {
			records[i] = masked(record, listed)
		}
	}
	return nil
}

// masked leaves a value that cannot be read as it is, for whoever decodes it to report.
func masked(record eventstore.Record, listed []listedValue) eventstore.Record {
	values, _ := record.StoredValues()
	digests := map[eventstore.PrivateName]eventstore.Digest{}
	erasures := map[eventstore.PrivateName]domain.Revision{}
	for _, erased := range slices.Backward(listed) {
		if value := values[erased.name]; value.Salt != "" || value.Blank != nil {
			digests[erased.name] = value.Digest()
			erasures[erased.name] = erased.listedAt
		}
	}
	if private, err := eventstore.WithBlanks(record.Private, digests); err == nil {
		record.Private = private
		record.Erasures = erasures
	}
	return record
}

func (s *Store) refreshIfDue(ctx context.Context) error {
	s.mu.RLock()
	since := time.Now().Add(-MaxDelay)
	if s.changedAt.After(since) {
		since = s.changedAt
	}
	isRecent := s.asOf.After(since)
	s.mu.RUnlock()
	if isRecent {
		return nil
	}
	if err := s.refreshing.Acquire(ctx, 1); err != nil {
		return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, err)
	}
	defer s.refreshing.Release(1)
	// Only whoever is refreshing writes asOf and next.
	if s.asOf.After(since) {
		return nil
	}
	began := time.Now()
	unread := eventstore.Scan(ctx, s.unmasked, eventstore.ErasureStream, s.next, eventstore.EndOfStream)
	for record, err := range unread {
		if err == nil {
			err = s.learn(record)
		}
		if err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asOf = began
	return nil
}

func (s *Store) learn(record eventstore.Record) error {
	event, err := eventstore.Decode(record)
	if err != nil {
		return err
	}
	list, _ := event.Body.(domain.ValuesErased)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range list.Values {
		key := eventKey{eventstore.Stream(value.Stream), value.Revision}
		s.erased[key] = append(s.erased[key], listedValue{eventstore.PrivateName(value.Name), record.Revision})
		if snapshots := s.snapshots.Load(); snapshots != nil {
			snapshots.ForgetErased(key.stream)
		}
	}
	s.next = record.Revision + 1
	return nil
}

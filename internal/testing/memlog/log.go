// Package memlog is an event store in memory, for tests. It starts no goroutine and reads no clock, so it can be used
// on a simulated one. Its log can be cut short, as a fail-over to a lagging standby does.
package memlog

import (
	"fmt"
	"slices"
	"sync"

	"linkledger/eventstore"
)

// A Log is what the clients of one store share. The zero Log is empty and ready to use.
type Log struct {
	mu sync.Mutex
	// records has the record at position n at index n-1.
	records   []eventstore.Record
	streams   map[eventstore.Stream][]eventstore.Record
	restoring eventstore.BackupDigest
	// changed is nil while nobody is waiting for an append.
	changed chan struct{}
}

// Open gives a new client of the log.
func (l *Log) Open() *Store { return &Store{log: l} }

// Records gives the whole log. The caller must not change it.
func (l *Log) Records() []eventstore.Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.records)
}

// Rewind keeps only the first count records. The positions of the others are handed out again.
func (l *Log) Rewind(count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := l.records[:count]
	l.records = nil
	l.streams = nil
	l.write(kept)
}

// append writes one append, or finds that it is a repeat or a conflict. The caller holds the lock.
func (l *Log) append(records []eventstore.Record) (position eventstore.Position, wrote bool, err error) {
	first := records[0]
	stream := l.streams[first.Stream]
	if int(first.Revision) == len(stream) {
		l.write(records)
		return l.newest().Position, true, nil
	}
	inPlace := page(stream, uint64(first.Revision), len(records))
	if slices.EqualFunc(inPlace, records, func(a, b eventstore.Record) bool { return a.ID == b.ID }) {
		return inPlace[len(inPlace)-1].Position, false, nil
	}
	err = fmt.Errorf("append to %s after revision %d: %w", first.Stream, first.Revision-1, eventstore.ErrConflict)
	return eventstore.Position{}, false, err
}

func (l *Log) write(records []eventstore.Record) {
	if l.streams == nil {
		l.streams = map[eventstore.Stream][]eventstore.Record{}
	}
	for _, record := range records {
		record.Position = eventstore.Position{Commit: uint64(len(l.records) + 1)}
		l.records = append(l.records, record)
		l.streams[record.Stream] = append(l.streams[record.Stream], record)
	}
	if l.changed != nil {
		close(l.changed)
		l.changed = nil
	}
}

func (l *Log) newest() eventstore.Bookmark {
	if len(l.records) == 0 {
		return eventstore.Bookmark{}
	}
	return l.records[len(l.records)-1].Bookmark()
}

// page copies up to limit records, from an index that may be past the end.
func page(records []eventstore.Record, from uint64, limit int) []eventstore.Record {
	rest := records[min(from, uint64(len(records))):]
	return slices.Clone(rest[:min(limit, len(rest))])
}

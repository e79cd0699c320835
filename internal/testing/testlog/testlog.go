// Package testlog gives tests a real log, and a short way to write events to it.
package testlog

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sqlite"
)

// A Log is a SQLite event store that lasts as long as its test.
type Log struct {
	eventstore.Store
	t testing.TB
}

// New makes an empty log.
func New(t testing.TB) Log {
	t.Helper()
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "events.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return Log{Store: store, t: t}
}

// Encode makes the records of one append, whose events follow a revision.
func Encode(t testing.TB, stream eventstore.Stream, after domain.Revision, events ...domain.Event) []eventstore.Record {
	t.Helper()
	records := make([]eventstore.Record, len(events))
	operation := uuid.New()
	for i, event := range events {
		var err error
		records[i], err = eventstore.Encode(eventstore.Envelope{
			ID:        uuid.Must(uuid.NewV7()),
			Operation: operation,
			Stream:    stream,
			Revision:  after + 1 + domain.Revision(i),
			Time:      domain.Instant(time.Now()),
			Actor:     domain.JobSetup.Actor(),
		}, event)
		if err != nil {
			t.Fatal(err)
		}
	}
	return records
}

// Place gives records that no log holds the positions that follow a bookmark, as a read would.
func Place(after eventstore.Bookmark, records []eventstore.Record) []eventstore.Record {
	for i := range records {
		records[i].Position.Commit = after.Position.Commit + 1 + uint64(i)
	}
	return records
}

// Created is the event that issues a plain link to https://example.org/CODE.
func Created(code domain.Code) domain.LinkCreated {
	return domain.LinkCreated{
		Code:      code,
		Owner:     "shop",
		URL:       domain.Destination("https://example.org/" + code),
		CreatedAt: domain.Instant(time.Now()),
	}
}

// Blocked is the event that blocks a link.
func Blocked() domain.LinkBlocked {
	return domain.LinkBlocked{
		BlockID: "b1",
		Source:  domain.SourceReviewer,
		Ground:  domain.GroundPolicy,
		Reason:  "phishing",
		Note:    "a private note",
	}
}

// Write appends events to the end of a link's stream.
func (l Log) Write(code domain.Code, events ...domain.Event) {
	l.t.Helper()
	l.WriteStream(eventstore.LinkStream(code), events...)
}

// WriteStream appends events to the end of any stream.
func (l Log) WriteStream(stream eventstore.Stream, events ...domain.Event) {
	l.t.Helper()
	last, found, err := l.ReadLast(l.t.Context(), stream)
	if !found {
		last.Revision = eventstore.NoStream
	}
	if err == nil {
		_, err = l.Append(l.t.Context(), stream, last.Revision, Encode(l.t, stream, last.Revision, events...)...)
	}
	if err != nil {
		l.t.Fatal(err)
	}
}

// All gives every record after a position.
func (l Log) All(after eventstore.Position) []eventstore.Record {
	l.t.Helper()
	records, err := l.ReadAll(l.t.Context(), after, 1<<30)
	if err != nil {
		l.t.Fatal(err)
	}
	return records
}

// Eventually waits for a condition. The limit is only so that a test cannot hang; it is no measure of speed.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Package storetest is the one suite that every event store must pass, with no case left out.
package storetest

import (
	"fmt"
	"testing"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
)

// An Opener connects to one log. Each call gives a client of its own, as another
// process would have, and arranges for it to be closed when the test ends.
type Opener func() eventstore.Store

// Run checks the contract. newLog is called once for each case. Its log need
// not be empty, but nothing else may write our streams to it meanwhile.
func Run(t *testing.T, newLog func(*testing.T) Opener) {
	t.Helper()
	for name, check := range map[string]func(*testing.T, log){
		"records come back byte for byte":              bytesAreKept,
		"a missing stream has no records":              missingStream,
		"names are case-sensitive":                     caseSensitiveNames,
		"a refused append stores nothing":              refusedAppends,
		"a malformed append stores nothing":            malformedAppends,
		"a repeat succeeds without writing":            repeatedAppends,
		"many appends keep their order, once":          manyAppends,
		"a pair's second never goes without its first": pairs,
		"one of many racing pairs wins":                racingPairs,
		"every link is listed":                         listedLinks,
		"a long stream is read whole":                  longStream,
		"a stream is read from any revision":           rangedReads,
		"the log is read in commit order, in pages":    pagedReads,
		"another client sees what was acknowledged":    reopening,
		"an ended context ends every call":             endedContext,
		"a closed store fails cleanly":                 closedStore,
		"an append wakes followers":                    wakesFollowers,
		"it holds only the events that it has":         holdsOnlyWhatItHas,
		"a restore's mark is kept beside the log":      restoreMark,
		"one of many racing appends wins":              racingAppends,
		"a follower skips nothing":                     followerSkipsNothing,
		"appends and reads are linearizable":           linearizable,
	} {
		t.Run(name, func(t *testing.T) {
			open := newLog(t)
			l := log{Store: open(), t: t, open: open, unique: uuid.NewString()}
			l.start = l.head()
			check(t, l)
		})
	}
}

// Records makes count records for a stream, from a revision on.
func Records(stream eventstore.Stream, from domain.Revision, count int) []eventstore.Record {
	records := make([]eventstore.Record, count)
	for i := range records {
		id := uuid.New()
		records[i] = eventstore.Record{
			ID: id, Stream: stream, Revision: from + domain.Revision(i), Type: "Tested",
			Envelope: fmt.Appendf(nil, `{"id":%q}`, id), Data: []byte(`{}`), Private: []byte(`{}`),
		}
	}
	return records
}

// log is a store under test, with helpers that fail the test on any error.
type log struct {
	eventstore.Store
	t      *testing.T
	open   Opener
	unique string
	start  eventstore.Position
}

func (l log) stream(name string) eventstore.Stream {
	return eventstore.LinkStream(domain.Code(l.unique + name))
}

func (l log) try(records []eventstore.Record) (eventstore.Position, error) {
	return l.Append(l.t.Context(), records[0].Stream, records[0].Revision-1, records...)
}

func (l log) append(records []eventstore.Record) eventstore.Position {
	l.t.Helper()
	position, err := l.try(records)
	l.check(err)
	return position
}

func (l log) read(stream eventstore.Stream) []eventstore.Record {
	l.t.Helper()
	records, err := l.ReadStream(l.t.Context(), stream)
	l.check(err)
	return records
}

func (l log) readAll(after eventstore.Position, limit int) []eventstore.Record {
	l.t.Helper()
	records, err := l.ReadAll(l.t.Context(), after, limit)
	l.check(err)
	return records
}

func (l log) head() eventstore.Position {
	l.t.Helper()
	head, err := l.Head(l.t.Context())
	l.check(err)
	return head
}

func (l log) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// client gives the same log through another client.
func (l log) client() log {
	l.Store = l.open()
	return l
}

func idsOf(records []eventstore.Record) []uuid.UUID {
	ids := make([]uuid.UUID, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	return ids
}

package storetest

import (
	"testing"

	"github.com/google/uuid"

	"linkledger/eventstore"
)

func holdsOnlyWhatItHas(t *testing.T, l log) {
	stream := l.stream("held")
	l.append(Records(stream, 0, 2))
	records := l.read(stream)

	otherEvent := records[0].Bookmark()
	otherEvent.EventID = uuid.New()
	otherPlace := records[0].Bookmark()
	otherPlace.Position = records[1].Position
	pastTheEnd := records[1].Bookmark()
	pastTheEnd.Position = eventstore.Position{Commit: 1 << 40, Prepare: 1 << 40}

	for at, want := range map[eventstore.Bookmark]bool{
		records[0].Bookmark(): true,
		records[1].Bookmark(): true,
		otherEvent:            false,
		otherPlace:            false,
		pastTheEnd:            false,
	} {
		if held, err := l.Holds(t.Context(), at); held != want || err != nil {
			t.Errorf("Holds(%s) = %v, %v; want %v", at.Text(), held, err, want)
		}
	}
}

func restoreMark(t *testing.T, l log) {
	other := l.client()
	for _, want := range []eventstore.BackupDigest{"", "first", "second", ""} {
		l.check(l.MarkRestore(t.Context(), want))
		if got, err := other.UnfinishedRestore(t.Context()); got != want || err != nil {
			t.Errorf("UnfinishedRestore = %q, %v; want %q", got, err, want)
		}
	}
	if records := l.readAll(l.start, 1); len(records) != 0 || l.head() != l.start {
		t.Errorf("the mark is part of the log: %v", records)
	}
}

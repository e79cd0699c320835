package memlog_test

import (
	"testing"

	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
	"linkledger/internal/testing/memlog"
)

func TestContract(t *testing.T) {
	storetest.Run(t, func(*testing.T) storetest.Opener {
		log := &memlog.Log{}
		return func() eventstore.Store { return log.Open() }
	})
}

func TestAPairSharesACommit(t *testing.T) {
	storetest.SharesCommits(t, new(memlog.Log).Open())
}

func TestARewoundLogReusesPositionsAndRevisions(t *testing.T) {
	log := &memlog.Log{}
	store := log.Open()
	if err := store.AppendMany(t.Context(), storetest.Records("link-menu", 0, 3)); err != nil {
		t.Fatal(err)
	}
	before := log.Records()

	log.Rewind(1)
	position, err := store.Append(t.Context(), "link-menu", 0, storetest.Records("link-menu", 1, 1)...)
	if err != nil || position != before[1].Position {
		t.Fatalf("Append = %v, %v; want %v", position, err, before[1].Position)
	}
	for i, want := range []bool{true, false, false} {
		if held, err := store.Holds(t.Context(), before[i].Bookmark()); held != want || err != nil {
			t.Errorf("Holds(record %d) = %t, %v; want %t", i, held, err, want)
		}
	}
}

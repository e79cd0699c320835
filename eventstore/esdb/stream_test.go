package esdb

import (
	"errors"
	"testing"

	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
	"linkledger/internal/testing/fakeesdb"
)

func TestARemovedStreamIsNotAMissingOne(t *testing.T) {
	for name, remove := range map[string]func(*fakeesdb.Server, string){
		"soft-deleted": (*fakeesdb.Server).SoftDelete,
		"tombstoned":   (*fakeesdb.Server).Tombstone,
		"all hidden":   func(server *fakeesdb.Server, stream string) { server.Truncate(stream, 2) },
	} {
		t.Run(name, func(t *testing.T) {
			server, store := start(t)
			records := storetest.Records(menu, 0, 2)
			if _, err := store.Append(t.Context(), menu, eventstore.NoStream, records...); err != nil {
				t.Fatal(err)
			}
			remove(server, string(menu))
			for _, call := range []string{"ReadStream", "ReadRange", "ReadLast"} {
				wantUnavailable(t, call, everyCall(store)[call](t.Context()))
			}
			wantUnavailable(t, "a repeat", errorOf(store.Append(t.Context(), menu, eventstore.NoStream, records...)))
		})
	}
}

func TestATruncatedStreamKeepsItsRevisions(t *testing.T) {
	server, store := start(t)
	write(t, store, menu, 0, 3)
	server.Truncate(string(menu), 1)
	if _, err := eventstore.ReadWhole(t.Context(), store, menu); !errors.Is(err, eventstore.ErrGap) {
		t.Errorf("ReadWhole = %v, want a gap", err)
	}
}

func TestMetadataAloneDoesNotMakeAStreamRemoved(t *testing.T) {
	server, store := start(t)
	server.Write("$$"+string(menu), "$metadata", `{"$acl":{"$r":"ops"}}`, "")
	if records, err := store.ReadStream(t.Context(), menu); len(records) != 0 || err != nil {
		t.Errorf("ReadStream gave %d records, %v", len(records), err)
	}
}

package postgres

import (
	"context"
	"testing"
	"time"

	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func TestContractBehindPgBouncer(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		url := services.StartPgBouncer(t, services.Postgres(t))
		return func() eventstore.Store { return open(t, url) }
	})
}

func TestAnAppendNeedsNoneOfThePoolsConnections(t *testing.T) {
	for options, size := range map[string]int{"": defaultReaders, "?pool_max_conns=1": 1, "?pool_max_conns=8": 8} {
		store := open(t, services.Postgres(t)+options)
		if got := int(store.pool.Config().MaxConns); got != size {
			t.Fatalf("with %q the pool has %d connections, want %d", options, got, size)
		}
		for range size {
			conn, err := store.pool.Acquire(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(conn.Release)
		}
		if err := create(t.Context(), store, storetest.Records("link-menu", 0, 1)); err != nil {
			t.Errorf("with %q: %v", options, err)
		}
	}
}

func TestReadsOfTheWholeLogLeaveAConnectionForStreams(t *testing.T) {
	url := services.Postgres(t)
	store := open(t, url)
	services.LockTable(t, url, "events")
	for range 2 * defaultReaders {
		go func() { _, _ = store.ReadAll(t.Context(), eventstore.Position{}, 10) }()
	}
	testlog.Eventually(t, "the reads are stuck", func() bool {
		return services.Connections(t, url, "wait_event_type = 'Lock'") >= defaultReaders-1
	})
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second) // The stuck reads give up after five.
	defer cancel()
	if err := store.pool.Ping(ctx); err != nil {
		t.Errorf("no connection is left: %v", err)
	}
}

func TestTheStoreWorksWhenOthersHaveUsedUpTheServersConnections(t *testing.T) {
	url := services.Postgres(t)
	store := open(t, url)
	testlog.Eventually(t, "the store has connected", func() bool {
		return store.pool.Stat().IdleConns() > 0 && store.writer.Stat().IdleConns() > 0
	})
	const refuseMore = "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I CONNECTION LIMIT 0', current_database()); END $$"
	services.Exec(t, services.AsSuperuser(t, url), refuseMore)
	if err := create(t.Context(), store, storetest.Records("link-menu", 0, 1)); err != nil {
		t.Fatal(err)
	}
	if records, err := store.ReadStream(t.Context(), "link-menu"); err != nil || len(records) != 1 {
		t.Errorf("read %d events, %v", len(records), err)
	}
}

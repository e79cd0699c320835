package esdb

import (
	"log/slog"
	"os"
	"testing"

	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
	"linkledger/internal/standin"
)

func open(t *testing.T, connectionString string) *Store {
	t.Helper()
	store, err := Open(t.Context(), connectionString, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		server := standin.Start(t)
		return func() eventstore.Store { return open(t, server.URL()) }
	})
}

// This leaves its events behind, and nothing else may write our streams meanwhile.
func TestContractOnARealServer(t *testing.T) {
	connectionString := os.Getenv("LINKLEDGER_TEST_ESDB")
	if connectionString == "" {
		t.Skip("set LINKLEDGER_TEST_ESDB to the connection string of a server that can be written to")
	}
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		return func() eventstore.Store { return open(t, connectionString) }
	})
}

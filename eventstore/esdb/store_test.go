package esdb

import (
	"os"
	"testing"

	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
	"linkledger/internal/testing/fakeesdb"
)

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		server := fakeesdb.Start(t)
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

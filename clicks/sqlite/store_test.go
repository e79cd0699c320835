package sqlite

import (
	"path/filepath"
	"testing"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
)

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) clicks.Store {
		store, err := Open(t.Context(), filepath.Join(t.TempDir(), "clicks.db"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = store.Close() })
		return store
	})
}

package storetest

import (
	"testing"
	"time"

	"linkledger/clicks"
)

// RunKeyStore checks that two processes, each with its own handle of one store, get the key that was offered first.
func RunKeyStore(t *testing.T, one, other clicks.KeyStore) {
	t.Helper()
	tomorrow := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 1)
	first, second := clicks.VisitorKey{1, 0, 0xff}, clicks.VisitorKey{2}
	expect := func(store clicks.KeyStore, day time.Time, offered, want clicks.VisitorKey) {
		t.Helper()
		if got, err := store.ShareKey(t.Context(), day, offered); err != nil || got != want {
			t.Errorf("offering %x gave %x, %v; want %x", offered, got, err, want)
		}
	}
	expect(one, tomorrow, first, first)
	expect(other, tomorrow, second, first)
	expect(other, tomorrow.AddDate(0, 0, 1), second, second)
}

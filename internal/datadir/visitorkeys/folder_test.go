package visitorkeys

import (
	"os"
	"path/filepath"
	"testing"

	"linkledger/clicks/storetest"
)

func TestTheKeyOutlastsARestartAndAnExpiredOneIsDestroyed(t *testing.T) {
	dir := t.TempDir()
	expired := filepath.Join(dir, "2026-03-01")
	if err := os.WriteFile(expired, make([]byte, 32), 0o600); err != nil {
		t.Fatal(err)
	}
	storetest.RunKeyStore(t, Folder(dir), Folder(dir))
	if _, err := os.Stat(expired); !os.IsNotExist(err) {
		t.Errorf("the expired key is still there: %v", err)
	}
}

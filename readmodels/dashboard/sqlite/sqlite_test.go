package sqlite

import (
	"path/filepath"
	"testing"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/dashboard/internal/tablestest"
)

func TestTables(t *testing.T) {
	tablestest.Run(t, func(t *testing.T) tablestest.Opener {
		path := filepath.Join(t.TempDir(), "dashboard.db")
		return func(epoch domain.Epoch) (*dashboard.Tables, error) { return Open(t.Context(), path, epoch, nil) }
	})
}

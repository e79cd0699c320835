package app

import (
	"context"
	"log/slog"
	"path/filepath"

	"linkledger/internal/sqldb"
)

// makeDatabasesPrivate closes the data folder's databases to other users. Opening a database does that too, but one
// that these settings do not use, such as clicks.db after a move to ClickHouse, still holds what it held.
func makeDatabasesPrivate(ctx context.Context, dataDir string, logger *slog.Logger) {
	for _, name := range []string{"events.db", "side.db", "dashboard.db", "audit.db", "clicks.db"} {
		if err := sqldb.MakePrivate(filepath.Join(dataDir, name)); err != nil {
			logger.ErrorContext(ctx, "others may be able to read a database; make this user its owner", "error", err)
		}
	}
}

package app

import (
	"context"
	"log/slog"

	"linkledger/clicks"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

// Stores hold all that cannot be rebuilt.
type Stores struct {
	Log    eventstore.Store
	Side   *sidetable.Table
	Clicks clicks.Store
}

// WithEmbeddedStores opens the SQLite stores in a data folder, so that they can be filled before it is served.
func WithEmbeddedStores(ctx context.Context, dataDir string, logger *slog.Logger, use func(Stores) error) (err error) {
	in := wholeInstallation(Settings{DataDir: dataDir}, logger)
	defer func() { err = in.close(err) }()
	var stores Stores
	if stores.Log, err = in.OpenLog(ctx); err != nil {
		return err
	}
	if stores.Side, err = in.OpenSideTable(ctx); err != nil {
		return err
	}
	if stores.Clicks, err = in.openClickFile(ctx); err != nil {
		return err
	}
	return use(stores)
}

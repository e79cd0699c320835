package app

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"

	"linkledger/clicks"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/commands"
	"linkledger/eventstore"
)

// Stores hold all that cannot be rebuilt.
type Stores struct {
	Log      eventstore.Store
	Contacts commands.Contacts
	Clicks   clicks.Store
}

// WithEmbeddedStores opens the SQLite stores in a data folder, so that they can be filled before it is served.
func WithEmbeddedStores(ctx context.Context, dataDir string, logger *slog.Logger, use func(Stores) error) (err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	settings := Settings{DataDir: dataDir}
	log, err := openLog(ctx, settings, logger)
	if err != nil {
		return err
	}
	opened.add(log)
	table, err := openSideTable(ctx, settings, logger)
	if err != nil {
		return err
	}
	opened.add(table)
	clickStore, err := sqliteclicks.Open(ctx, filepath.Join(dataDir, "clicks.db"))
	if err != nil {
		return err
	}
	opened.add(clickStore)
	return use(Stores{Log: log, Contacts: contacts{table}, Clicks: clickStore})
}

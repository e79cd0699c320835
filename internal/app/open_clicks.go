package app

import (
	"context"

	"linkledger/clickhouse"
	"linkledger/clicks"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/domain"
	"linkledger/internal/jobs/clickmove"
	"linkledger/internal/sidetable"
)

// openClickFile opens the SQLite click store, and creates it if it is missing.
func (in *installation) openClickFile(ctx context.Context) (*sqliteclicks.Store, error) {
	store, err := sqliteclicks.Open(ctx, in.settings.dir().Clicks())
	return store, in.closeLater(store, err)
}

// OpenClickHouse does not contact the server.
func (in *installation) OpenClickHouse() (*clickhouse.Database, error) {
	if err := checkStoreAddress(in.settings.ClickHouse); err != nil {
		return nil, flagError("--clickhouse", err)
	}
	db, err := clickhouse.Open(in.settings.ClickHouse)
	return db, flagError("--clickhouse", in.closeLater(db, err))
}

// OpenClickImporter opens the click store for a restore.
func (in *installation) OpenClickImporter(ctx context.Context) (clicks.Importer, error) {
	if in.settings.ClickHouse == "" {
		return in.openClickFile(ctx)
	}
	db, err := in.OpenClickHouse()
	if err != nil {
		return nil, err
	}
	_, err = db.Boundary(ctx) // A restore writes clicks last, which is late to learn that the server is down.
	return db, flagError("--clickhouse", err)
}

func (s Settings) clickRegister(table *sidetable.Table, epoch domain.Epoch) clickmove.Register {
	register := clickmove.Register{Side: table, Epoch: epoch, InUse: clickmove.SQLite}
	if s.ClickHouse != "" {
		register.InUse = clickmove.ClickHouse
	}
	return register
}

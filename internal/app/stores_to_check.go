package app

import (
	"database/sql"

	"linkledger/internal/recovery"
	"linkledger/internal/sqldb"
)

// usesStore reports whether a process with these settings uses a kind of store.
func (s Settings) usesStore(kind recovery.Kind) bool {
	switch kind {
	case recovery.Resolution:
		return s.Redis != ""
	case recovery.ClickStream:
		return s.countsClicks() && s.ClickStream != ""
	case recovery.ClickStore:
		return s.needsClickStore() || s.sharesVisitorKeyInClickHouse()
	case recovery.DataFolder:
		return s.Roles.needDashboard() || s.usesSQLite()
	default: // The dashboard, the audit tree and the side table.
		return s.Roles.needDashboard()
	}
}

// StoresToCheck gives those of the kinds of store that the settings use. Their connections are their own, since
// every other connection waits for a check. Nothing is contacted or created yet.
func (in *installation) StoresToCheck(kinds ...recovery.Kind) (stores []recovery.Store, err error) {
	var postgres *sql.DB
	if in.settings.Postgres != "" && in.settings.Roles.needDashboard() {
		if err := checkStoreAddress(in.settings.Postgres); err != nil {
			return nil, flagError("--postgres", err)
		}
		postgres, err = sqldb.Postgres{MaxOpen: 1, ConnectTimeout: probeTimeout}.Open(in.settings.Postgres)
		if err := in.closeLater(postgres, err); err != nil {
			return nil, flagError("--postgres", err)
		}
	}
	for _, kind := range kinds {
		if !in.settings.usesStore(kind) {
			continue
		}
		store, err := in.storeToCheck(kind, postgres)
		if err != nil {
			return nil, err
		}
		stores = append(stores, store)
	}
	return stores, nil
}

// storeToCheck gives one store. The connection to PostgreSQL is nil if the SQL stores are in SQLite.
func (in *installation) storeToCheck(kind recovery.Kind, postgres *sql.DB) (recovery.Store, error) {
	dir := in.settings.dir()
	switch {
	case kind == recovery.DataFolder:
		return recovery.Folder(dir), nil
	case kind == recovery.ClickStream && in.settings.usesKafka():
		topics, err := in.openKafka()
		return recovery.Kafka("--click-stream", topics), err
	case kind == recovery.Resolution, kind == recovery.ClickStream:
		flag, _ := in.settings.redisFlag(kind)
		client, err := in.openRedis(kind, nil)
		return recovery.Redis(kind, flag, client), err
	case kind == recovery.ClickStore && in.settings.ClickHouse != "":
		db, err := in.OpenClickHouse()
		return recovery.ClickHouse("--clickhouse", db), err
	case kind == recovery.ClickStore:
		return recovery.SQLiteClicks(dir.Clicks()), nil
	case postgres != nil:
		return recovery.Postgres(kind, "--postgres", postgres), nil
	}
	return recovery.SQLite(kind, dir), nil
}

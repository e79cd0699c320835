package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"linkledger/clickhouse"
	"linkledger/internal/recovery"
	"linkledger/internal/sqldb"
)

// storeKinds lists the stores beside the log that a process with these settings uses.
func (s Settings) storeKinds() []recovery.Kind {
	var kinds []recovery.Kind
	if s.Roles.needDashboard() {
		kinds = append(kinds, recovery.Dashboard, recovery.AuditTree, recovery.SideTable)
	}
	if s.Redis != "" {
		kinds = append(kinds, recovery.Resolution)
	}
	if s.countsClicks() && s.ClickStream != "" {
		kinds = append(kinds, recovery.ClickStream)
	}
	if s.needsClickStore() {
		kinds = append(kinds, recovery.ClickStore)
	}
	if s.Roles.needDashboard() || s.usesSQLite() {
		kinds = append(kinds, recovery.DataFolder)
	}
	return kinds
}

// withEveryRole is for the commands that work on a whole installation, whichever process's settings they are given.
func (s Settings) withEveryRole() Settings {
	s.Roles = Roles{Redirect: true, API: true, Worker: true}
	return s
}

// logPlace names the event store for people.
func (s Settings) logPlace() string {
	if s.EventStore == "" {
		return "the event store (" + s.logFile() + ")"
	}
	return "the event store (--event-store)"
}

// openStoresToCheck gives those of the wanted stores that the settings use. Their connections are
// their own, since every other connection waits for a check. Nothing is contacted or created yet.
func openStoresToCheck(
	s Settings, wanted []recovery.Kind, logger *slog.Logger, opened *closers,
) ([]recovery.Store, error) {
	sqlStore, err := sqlStoresToCheck(s, opened)
	if err != nil {
		return nil, err
	}
	redisStore := func(kind recovery.Kind, flag, address string) (recovery.Store, error) {
		client, err := openRedis(flag, address, nil, logger)
		if err != nil {
			return recovery.Store{}, err
		}
		opened.add(client)
		return recovery.Redis(kind, flag, client), nil
	}
	var stores []recovery.Store
	for _, kind := range s.storeKinds() {
		if !slices.Contains(wanted, kind) {
			continue
		}
		var store recovery.Store
		switch kind {
		case recovery.Dashboard:
			store = sqlStore(kind, "dashboard.db")
		case recovery.AuditTree:
			store = sqlStore(kind, "audit.db")
		case recovery.SideTable:
			store = sqlStore(kind, "side.db")
		case recovery.Resolution:
			store, err = redisStore(kind, "--redis", s.Redis)
		case recovery.ClickStream:
			store, err = redisStore(kind, "--click-stream", s.ClickStream)
		case recovery.ClickStore:
			store, err = clickStoreToCheck(s, opened)
		case recovery.DataFolder:
			store = recovery.Folder(s.DataDir)
		}
		if err != nil {
			return nil, err
		}
		stores = append(stores, store)
	}
	return stores, nil
}

// sqlStoresToCheck gives a way to reach the stores that are in --postgres, or else each in a file.
func sqlStoresToCheck(s Settings, opened *closers) (func(kind recovery.Kind, file string) recovery.Store, error) {
	if s.Postgres == "" || !s.Roles.needDashboard() {
		return func(kind recovery.Kind, file string) recovery.Store {
			return recovery.SQLite(kind, filepath.Join(s.DataDir, file))
		}, nil
	}
	db, err := sqldb.Postgres{MaxOpen: 1, MaxIdle: 1, ConnectTimeout: probeTimeout}.Open(s.Postgres, nil)
	if err != nil {
		return nil, fmt.Errorf("--postgres: %w", err)
	}
	opened.add(db)
	return func(kind recovery.Kind, _ string) recovery.Store { return recovery.Postgres(kind, "--postgres", db) }, nil
}

func clickStoreToCheck(s Settings, opened *closers) (recovery.Store, error) {
	if s.ClickHouse == "" {
		return recovery.SQLiteClicks(filepath.Join(s.DataDir, "clicks.db")), nil
	}
	db, err := clickhouse.Open(s.ClickHouse)
	if err != nil {
		return recovery.Store{}, fmt.Errorf("--clickhouse: %w", err)
	}
	opened.add(db)
	return recovery.ClickHouse("--clickhouse", db), nil
}

// hasLogFile reports whether the log is a SQLite file that is not known to be missing.
func (s Settings) hasLogFile() bool {
	_, err := os.Stat(s.logFile())
	return s.EventStore == "" && !errors.Is(err, fs.ErrNotExist)
}

// openLogIfAny is openLog, except that it makes no SQLite file. The Log has no Store if there is none.
func openLogIfAny(ctx context.Context, s Settings, logger *slog.Logger, opened *closers) (recovery.Log, error) {
	log := recovery.Log{Place: s.logPlace()}
	if s.EventStore == "" && !s.hasLogFile() {
		return log, nil
	}
	store, err := openLog(ctx, s, logger)
	if err != nil {
		return log, err
	}
	opened.add(store)
	log.Store = store
	return log, nil
}

// openExistingLog is for commands that work beside serve. It never starts a log, and
// refuses if a restore is unfinished, or if one of the wanted stores serves another log.
func openExistingLog(
	ctx context.Context, s Settings, wanted []recovery.Kind, logger *slog.Logger, opened *closers,
) (recovery.Log, recovery.Survey, error) {
	log, err := openLogIfAny(ctx, s, logger, opened)
	if err != nil {
		return log, recovery.Survey{}, err
	}
	if log.Store == nil {
		return log, recovery.Survey{}, fmt.Errorf(
			"found no log in %s; pass the same --data-dir or --event-store as to serve", s.logFile())
	}
	stores, err := openStoresToCheck(s.withEveryRole(), wanted, logger, opened)
	if err != nil {
		return log, recovery.Survey{}, err
	}
	survey, err := recovery.Check(ctx, log, stores)
	if err == nil {
		err = survey.Problem(recovery.ErrOtherLog)
	}
	if err == nil && !survey.Ledger.Exists() {
		err = errors.New("the event store holds no log yet; `linkledger serve` starts one")
	}
	return log, survey, err
}

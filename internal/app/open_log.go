package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
	"linkledger/eventstore/esdb"
	postgreslog "linkledger/eventstore/postgres"
	sqlitelog "linkledger/eventstore/sqlite"
	"linkledger/internal/recovery"
)

// OpenLog gives the log as every reader must see it: with its sealed values opened, and its erased ones blank.
func (in *installation) OpenLog(ctx context.Context) (eventstore.Store, error) {
	if err := in.readKeyring(); err != nil {
		return nil, err
	}
	store, err := in.openEventStore(ctx)
	if err != nil {
		return nil, err
	}
	if err := in.chooseSealer(ctx, store); err != nil {
		return nil, err
	}
	in.overwriter, _ = store.(eventstore.Overwriter)
	in.masked = erasure.Mask(in.sealer.Wrap(store))
	return in.masked, nil
}

// openEventStore creates the SQLite file if that is missing.
func (in *installation) openEventStore(ctx context.Context) (log eventstore.Store, err error) {
	url := in.settings.EventStore
	scheme, _, _ := strings.Cut(url, "://")
	switch strings.TrimSuffix(scheme, "+discover") {
	case "":
		log, err = sqlitelog.Open(ctx, in.settings.dir().Events())
	case "esdb", "kurrentdb":
		log, err = esdb.Open(ctx, url, in.logger)
	case "postgres", "postgresql":
		if err := checkStoreAddress(url); err != nil {
			return nil, flagError("--event-store", err)
		}
		err = in.waitForStore(ctx, "--event-store", func(ctx context.Context) (err error) {
			log, err = postgreslog.Open(ctx, url)
			return err
		})
	default:
		err = errors.New("--event-store must begin with esdb:// or postgres://; leave it out for SQLite")
	}
	return log, in.closeLater(log, err)
}

// hasLogFile reports whether the log is a SQLite file that is not known to be missing.
func (in *installation) hasLogFile() bool {
	_, err := os.Stat(in.settings.dir().Events())
	return in.settings.EventStore == "" && !errors.Is(err, fs.ErrNotExist)
}

// OpenLogIfAny is OpenLog, except that it creates no SQLite file. The Log has no Store if there is none.
func (in *installation) OpenLogIfAny(ctx context.Context) (log recovery.Log, err error) {
	log.Place = "the event store (" + in.settings.dir().Events() + ")"
	if in.settings.EventStore != "" {
		log.Place = "the event store (--event-store)"
	}
	if in.settings.EventStore != "" || in.hasLogFile() {
		log.Store, err = in.OpenLog(ctx)
	}
	return log, err
}

// OpenExistingLog is for the commands that work beside serve. It never starts a log. It refuses if a restore is
// unfinished, or if a store of one of the kinds serves another log.
func (in *installation) OpenExistingLog(
	ctx context.Context, kinds ...recovery.Kind,
) (recovery.Log, recovery.Inspection, error) {
	log, err := in.OpenLogIfAny(ctx)
	if err != nil {
		return log, recovery.Inspection{}, err
	}
	if log.Store == nil {
		return log, recovery.Inspection{}, fmt.Errorf(
			"found no log in %s; pass the same --data-dir or --event-store as to serve", in.settings.dir().Events())
	}
	stores, err := in.StoresToCheck(kinds...)
	if err != nil {
		return log, recovery.Inspection{}, err
	}
	inspection, err := recovery.CheckExisting(ctx, log, stores)
	return log, inspection, err
}

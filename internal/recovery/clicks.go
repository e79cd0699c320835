package recovery

import (
	"context"
	"errors"
	"fmt"

	"linkledger/clickhouse"
	"linkledger/clicks"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/domain"
	"linkledger/eventstore"
)

// ClickHouse gives the click store on a server, with its link views.
func ClickHouse(place string, db *clickhouse.Database) Store {
	return Store{
		Kind: ClickStore, Place: place, Shared: true,
		inspect: func(ctx context.Context, _ []domain.Epoch) (Contents, error) {
			contents, err := inspectClicks(ctx, db)
			if err != nil {
				return Contents{}, err
			}
			mark, since, err := db.ReadMark(ctx)
			if mark.Epoch != "" {
				// Clicks outlive every epoch, so the epoch of this store is that of its views.
				contents.Label.Epoch = mark.Epoch
				contents.Label.Began = since
				contents.Marks = []eventstore.Mark{mark}
			}
			return contents, err
		},
		label: func(ctx context.Context, label Label) error { return db.RecordLog(ctx, label.Log) },
	}
}

// SQLiteClicks gives the click store in a file, which need not exist.
func SQLiteClicks(path string) Store {
	return Store{
		Kind: ClickStore, Place: path,
		inspect: func(ctx context.Context, _ []domain.Epoch) (Contents, error) {
			if isMissing(path) {
				return Contents{}, nil
			}
			store, err := sqliteclicks.Open(ctx, path)
			if err != nil {
				return Contents{}, err
			}
			contents, err := inspectClicks(ctx, store)
			return contents, errors.Join(err, store.Close())
		},
		label: func(ctx context.Context, label Label) error {
			store, err := sqliteclicks.Open(ctx, path)
			if err != nil {
				return err
			}
			return errors.Join(store.RecordLog(ctx, label.Log), store.Close())
		},
	}
}

func inspectClicks(ctx context.Context, store clicks.IdentifiedStore) (Contents, error) {
	log, err := store.ServedLog(ctx)
	if err != nil || log != "" {
		return Contents{Label: Label{Log: log}}, err
	}
	clicked, err := store.SampleLinks(ctx, clicks.SampleSize)
	return Contents{Clicked: clicked}, err
}

// CheckForClicks fails unless a backup's clicks belong in a click store. The log may be missing, if the store
// says whose it is or is empty.
func CheckForClicks(ctx context.Context, log Log, backup domain.Ledger, store Store) (Survey, error) {
	ledger, err := log.ledger(ctx)
	if err != nil {
		return Survey{}, err
	}
	if !ledger.Exists() {
		log, ledger = Log{Place: "the backup"}, backup
	}
	if ledger.ID != backup.ID {
		return Survey{}, fmt.Errorf("%w: the backup has the log %s, but %s has the log %s. Nothing was changed, "+
			"since its clicks would count for other links with the same codes", ErrOtherLog, backup.ID, log.Place, ledger.ID)
	}
	survey, err := CheckAgainst(ctx, log, ledger, []Store{store})
	if err != nil {
		return Survey{}, err
	}
	if log.Store == nil && len(survey.Find(ClickStore).Contents.Clicked) > 0 {
		return Survey{}, fmt.Errorf("%s has clicks, and only the log can tell whose; "+
			"pass the same --event-store or --data-dir as to serve", store)
	}
	return survey, survey.Problem(ErrOtherLog, ErrUnreachable)
}

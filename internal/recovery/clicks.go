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

// sampleSize is how many of a click store's links are looked up in a log, to tell whose its clicks are.
const sampleSize = 50

// ClickHouse gives the click store on a server, with its link views.
func ClickHouse(place string, db *clickhouse.Database) Store {
	return Store{
		Kind: ClickStore, Place: place, Shared: true,
		inspect: func(ctx context.Context, _ []domain.Epoch) (Contents, error) {
			if err := db.CheckVersion(ctx); err != nil {
				return Contents{}, err
			}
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
	clicked, err := store.SampleLinks(ctx, sampleSize)
	return Contents{Clicked: clicked}, err
}

// hasClickedLinks reports whether a sample of clicked links comes from a log. One generated code proves it, since no
// two logs make the same. Aliases prove less, so then the log must have at least half. It need not have all, because
// a log that was restored from an older backup has lost links whose clicks remain.
func hasClickedLinks(ctx context.Context, log eventstore.StreamReader, sample []clicks.ClickedLink) (bool, error) {
	unknown := 0
	for _, clicked := range sample {
		link, err := eventstore.LoadLink(ctx, log, clicked.Code)
		switch {
		case err != nil:
			return false, err
		case !link.Exists() || !link.EverOwnedBy(clicked.Owner) || link.Revision < clicked.Revision:
			unknown++
		case !link.Custom:
			return true, nil
		}
	}
	return 2*unknown <= len(sample), nil
}

// CheckClickStore gives clicks.ErrOtherLog unless an open store's clicks are those of the log. It changes nothing.
func CheckClickStore(ctx context.Context, log eventstore.Store, store clicks.IdentifiedStore) error {
	ledger, err := eventstore.LoadLedger(ctx, log)
	if err != nil {
		return err
	}
	contents, err := inspectClicks(ctx, store)
	if err != nil {
		return err
	}
	ours, err := checker{log: Log{Store: log}, ledger: ledger}.isOurs(ctx, contents)
	switch {
	case err != nil || ours:
		return err
	case contents.Label.Log != "":
		return fmt.Errorf("%w, %s", clicks.ErrOtherLog, contents.Label.Log)
	}
	return fmt.Errorf("%w: most of the %d links that were sampled are not in this one",
		clicks.ErrOtherLog, len(contents.Clicked))
}

// CheckForClicks fails unless a backup's clicks belong in a click store. The log may be missing, if the store
// says whose it is or is empty.
func CheckForClicks(ctx context.Context, log Log, backup domain.Ledger, store Store) (Inspection, error) {
	ledger, err := log.ledger(ctx)
	if err != nil {
		return Inspection{}, err
	}
	if !ledger.Exists() {
		log = Log{Place: "the backup"}
		ledger = backup
	}
	if ledger.ID != backup.ID {
		return Inspection{}, fmt.Errorf("%w: the backup has the log %s, but %s has the log %s. Nothing was changed, "+
			"since its clicks would count for other links with the same codes",
			ErrOtherLog, backup.ID, log.Place, ledger.ID)
	}
	inspection, err := CheckAgainst(ctx, log, ledger, []Store{store})
	if err != nil {
		return Inspection{}, err
	}
	if log.Store == nil && len(inspection.Find(ClickStore).Contents.Clicked) > 0 {
		return Inspection{}, fmt.Errorf("%s has clicks, and only the log can tell whose; "+
			"pass the same --event-store or --data-dir as to serve", store)
	}
	return inspection, inspection.Problem(ErrOtherLog, ErrUnreachable)
}

package recovery

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/datadir"
	"linkledger/internal/sidetable"
	"linkledger/internal/sqldb"
	"linkledger/readmodels/dashboard"
)

// labelTable has a row for each store in a database. It is apart from their tables, so that no rebuild drops it
// and no backup carries it.
const labelTable = "served_logs"

// An sqlStore is one of the stores that live in SQLite or PostgreSQL.
type sqlStore struct {
	// row names its row of labelTable.
	row string
	// table is one that it has once it has been opened.
	table     string
	readMarks func(context.Context, *sql.DB) ([]eventstore.Mark, error)
	// file gives its place in a data folder, if it is in SQLite.
	file func(datadir.Dir) string
}

func sqlStoreOf(kind Kind) sqlStore {
	switch kind {
	case Dashboard:
		return sqlStore{"dashboard", dashboard.ProgressTable, dashboard.ReadMarks, datadir.Dir.Dashboard}
	case AuditTree:
		return sqlStore{"audit", audit.ProgressTable, audit.ReadMarks, datadir.Dir.AuditTree}
	default:
		return sqlStore{"side", sidetable.TableName, sidetable.ReadMarks, datadir.Dir.SideTable}
	}
}

// An sqlDatabase is a connection, with what differs between SQLite and PostgreSQL.
type sqlDatabase struct {
	*sql.DB
	// countTables counts the tables named $1.
	countTables string
	// lock keeps other processes from making labelTable until the transaction ends.
	lock string
}

// Postgres gives the Dashboard, the AuditTree or the SideTable in a database.
func Postgres(kind Kind, place string, db *sql.DB) Store {
	database := sqlDatabase{
		DB:          db,
		countTables: "SELECT count(to_regclass($1))",
		lock:        "SELECT pg_advisory_xact_lock(hashtext('linkledger labels'))",
	}
	store := sqlStoreOf(kind)
	return Store{
		Kind: kind, Place: place, Shared: true,
		inspect: func(ctx context.Context, _ []domain.Epoch) (Contents, error) { return store.inspect(ctx, database) },
		label:   func(ctx context.Context, label Label) error { return store.label(ctx, database, label) },
	}
}

// SQLite gives the Dashboard, the AuditTree or the SideTable in a data folder. Its file need not exist.
func SQLite(kind Kind, dir datadir.Dir) Store {
	store := sqlStoreOf(kind)
	path := store.file(dir)
	return Store{
		Kind: kind, Place: path,
		inspect: func(ctx context.Context, _ []domain.Epoch) (Contents, error) {
			if isMissing(path) {
				return Contents{}, nil
			}
			database, err := openSQLite(ctx, path)
			if err != nil {
				return Contents{}, err
			}
			defer database.Close()
			return store.inspect(ctx, database)
		},
		label: func(ctx context.Context, label Label) error {
			database, err := openSQLite(ctx, path)
			if err != nil {
				return err
			}
			return errors.Join(store.label(ctx, database, label), database.Close())
		},
	}
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func openSQLite(ctx context.Context, path string) (sqlDatabase, error) {
	// No journal mode is set, so the file keeps the one that its store chose.
	db, err := sqldb.SQLite{Pragmas: []string{"busy_timeout(20000)"}, MaxIdle: 2}.Open(ctx, path)
	return sqlDatabase{
		DB:          db,
		countTables: "SELECT count(*) FROM sqlite_schema WHERE name = $1",
		lock:        "SELECT 1", // The transaction already holds the file's one write lock.
	}, err
}

func (d sqlDatabase) has(ctx context.Context, table string) (bool, error) {
	var count int
	err := d.QueryRowContext(ctx, d.countTables, table).Scan(&count)
	return count > 0, err
}

func (s sqlStore) inspect(ctx context.Context, db sqlDatabase) (Contents, error) {
	label, err := s.readLabel(ctx, db)
	if err != nil {
		return Contents{}, err
	}
	contents := Contents{Label: label}
	opened, err := db.has(ctx, s.table)
	if err != nil || !opened {
		return contents, err
	}
	contents.Marks, err = s.readMarks(ctx, db.DB)
	if err == nil && s.table == sidetable.TableName {
		contents.Restoring, err = sidetable.ReadUnfinishedRestore(ctx, db.DB)
	}
	return contents, err
}

func (s sqlStore) readLabel(ctx context.Context, db sqlDatabase) (Label, error) {
	labelled, err := db.has(ctx, labelTable)
	if err != nil || !labelled {
		return Label{}, err
	}
	var text []byte
	err = db.QueryRowContext(ctx, "SELECT label FROM "+labelTable+" WHERE store = $1", s.row).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) {
		return Label{}, nil
	}
	if err != nil {
		return Label{}, err
	}
	var label Label
	err = json.Unmarshal(text, &label)
	return label, err
}

func (s sqlStore) label(ctx context.Context, db sqlDatabase, label Label) error {
	text, err := json.Marshal(label)
	if err != nil {
		return err
	}
	const (
		create = "CREATE TABLE IF NOT EXISTS " + labelTable + " (store TEXT PRIMARY KEY, label TEXT NOT NULL)"
		put    = "INSERT INTO " + labelTable +
			" VALUES ($1, $2) ON CONFLICT (store) DO UPDATE SET label = excluded.label"
	)
	return sqldb.InTransaction(ctx, db.DB, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, db.lock+";"+create); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, put, s.row, string(text))
		return err
	})
}

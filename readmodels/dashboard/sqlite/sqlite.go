// Package sqlite keeps the dashboard in one SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore/sealing"
	"linkledger/internal/sqldb"
	"linkledger/readmodels/dashboard"
)

var settings = sqldb.SQLite{
	Pragmas: []string{
		"busy_timeout(20000)",
		"journal_mode(WAL)",
		// A power cut may lose the last commits, with their bookmark; the log then gives them again.
		"synchronous(NORMAL)",
		// Each connection keeps only a small cache, but a batch may hold this many changed pages until it commits.
		"cache_spill(4000)",
		// Let the write-ahead log grow, so that a page that many batches change is copied to the file only once.
		"wal_autocheckpoint(32000)",
	},
	MaxOpen: 6,
	MaxIdle: 6,
}

// Open opens the file, creating it as needed.
func Open(ctx context.Context, path string, epoch domain.Epoch, sealer *sealing.Sealer) (*dashboard.Tables, error) {
	db, err := settings.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	tables, err := dashboard.Open(ctx, db, dialect{}, epoch, sealer)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return tables, nil
}

type dialect struct{}

// Prepare has nothing to do: every transaction here begins by taking the file's one write lock.
func (dialect) Prepare(context.Context, *sql.Tx) error { return nil }

func (dialect) HasTableQuery() string {
	return "SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name = $1"
}

func (dialect) BytewiseText() string { return "TEXT" }

// BulkStatements makes room for the index of codes, which would otherwise be spilt and read back in every batch.
func (dialect) BulkStatements() []string { return []string{"PRAGMA cache_size = -100000"} }

func (dialect) TagCondition(placeholder string) string {
	return "instr(tags, char(10) || " + placeholder + " || char(10)) > 0"
}

// IsRareTag says no, since the planner has no index of tags to choose.
func (dialect) IsRareTag(context.Context, *sql.DB, string, domain.Tag) (bool, error) {
	return false, nil
}

// Scrub writes the file anew, which holds up the dashboard's follower but no reader. The index of words comes first,
// since it only marks what was deleted until it is merged.
func (dialect) Scrub(ctx context.Context, db *sql.DB, table string, hasErasedLinks bool) error {
	var wasScrubbed bool
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&wasScrubbed); err != nil {
		return err
	}
	var err error
	if hasErasedLinks || !wasScrubbed {
		const scrub = "INSERT INTO %s (%[1]s) VALUES ('optimize'); VACUUM; PRAGMA user_version = 1"
		_, err = db.ExecContext(ctx, fmt.Sprintf(scrub, wordsOf(table)))
	}
	return errors.Join(err, sqldb.EmptyWAL(ctx, db))
}

func (dialect) PutLinks(ctx context.Context, tx *sql.Tx, table string, rows []dashboard.Row) error {
	const values = " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
	put, err := tx.PrepareContext(ctx, "INSERT INTO "+table+values+dashboard.UpsertClause)
	if err != nil {
		return err
	}
	defer put.Close()
	// The transaction already ends with ctx; watching it for every row as well costs a goroutine each.
	ctx = context.WithoutCancel(ctx)
	for _, r := range rows {
		_, err := put.ExecContext(ctx, string(r.Code), string(r.Owner), r.CreatedAt, string(r.Standing),
			r.ExpiresAt, r.ExpiryDue, r.DeletedAt, r.Target, r.Tags, r.Search, r.State, r.Domain, r.Custom, r.Lengthy,
			r.Address, r.IssuedAt, r.StartsAt, r.RetainedFrom, string(r.ShortDomain), r.Branches, r.ExternalID)
		if err != nil {
			return err
		}
	}
	return nil
}

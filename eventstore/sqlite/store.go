// Package sqlite keeps the log in one SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"strings"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
	"linkledger/eventstore/internal/signal"
	"linkledger/eventstore/internal/sqlread"
	"linkledger/internal/sqldb"
)

//go:embed migrations
var migrations embed.FS

var settings = sqldb.SQLite{
	Pragmas: []string{
		"busy_timeout(5000)",
		"journal_mode(WAL)",
		// The write-ahead log reaches the disk before a commit returns.
		"synchronous(FULL)",
		// The same on macOS, whose plain fsync stops at the drive's cache.
		"fullfsync(1)",
		// Whatever SQLite frees is wiped, so that an erasure leaves no copy.
		"secure_delete(ON)",
		// Let the write-ahead log grow, so that a page that many commits change is copied to the file only once.
		"wal_autocheckpoint(16000)",
	},
	// One connection is the committer's, and the others are for readers.
	MaxOpen:    9,
	MaxIdle:    9,
	Migrations: &sqldb.Migrations{Files: migrations, VersionTable: "event_migrations"},
}

// A Store is an eventstore.Store in a SQLite file. Other processes may open the
// same file, but they learn of each other's appends only by polling.
type Store struct {
	sqlread.Reader
	*groupcommit.Writer

	db *sql.DB
	// prepared has a statement for each query that reads the log.
	prepared  map[string]*sql.Stmt
	committer *committer
	changed   signal.Signal
}

// Open opens the file, creating or migrating it as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := settings.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, prepared: map[string]*sql.Stmt{}}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	s.Reader = s.read
	s.Writer = groupcommit.Start(s.committer.commit)
	return s, nil
}

func (s *Store) prepare(ctx context.Context) (err error) {
	// The driver binds unnamed parameters faster than numbered ones.
	// SQLite prepares a statement again at every run if its LIMIT is a bare parameter.
	unnumber := strings.NewReplacer("$1", "?", "$2", "?", "LIMIT $3", "LIMIT ? + 0")
	for _, query := range append(sqlread.Queries(), sqlread.HeadQuery, sqlread.LinksQuery) {
		if s.prepared[query], err = s.db.PrepareContext(ctx, unnumber.Replace(query)); err != nil {
			return err
		}
	}
	if err := markIfNew(ctx, s.db); err != nil {
		return err
	}
	s.committer, err = newCommitter(ctx, s.db, &s.changed)
	return err
}

// AppendMany appends records of any streams, in order, in one commit.
func (s *Store) AppendMany(ctx context.Context, records []eventstore.Record) error {
	// Only a restore writes this much at once. With the usual cache, the index pages that it changes would be
	// written out and read back many times.
	if err := s.committer.setCacheSize(ctx, restoreCacheMegabytes); err != nil {
		return sqlread.Unavailable(err)
	}
	return s.Writer.AppendMany(ctx, records)
}

// Changed implements eventstore.Reader.
func (s *Store) Changed() <-chan struct{} { return s.changed.Next() }

// Promotions implements eventstore.Store. A file has no standby.
func (*Store) Promotions(context.Context) (int64, error) { return 0, nil }

// Close implements eventstore.Store.
func (s *Store) Close() error {
	s.Writer.Close()
	return errors.Join(s.committer.close(), s.db.Close())
}

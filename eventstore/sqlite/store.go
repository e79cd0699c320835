// Package sqlite keeps the log in one SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
	"linkledger/eventstore/internal/signal"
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
		// Let the write-ahead log grow, so that a page that many commits change is copied to the file only once.
		"wal_autocheckpoint(16000)",
	},
	// One connection is the committer's, and the others are for readers.
	MaxOpen:    9,
	MaxIdle:    9,
	Migrations: &sqldb.Migrations{Files: migrations, VersionTable: "event_migrations"},
}

const selectRecords = "SELECT position, id, stream, revision, type, envelope, data, private FROM events "

// A Store is an eventstore.Store in a SQLite file. Other processes may open the
// same file, but they learn of each other's appends only by polling.
type Store struct {
	db         *sql.DB
	committer  *committer
	writer     *groupcommit.Writer
	changed    signal.Signal
	statements statements
}

type statements struct {
	stream, last, all, head, newest *sql.Stmt
}

// Open opens the file, creating or migrating it as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := settings.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db}
	err = s.prepare(ctx)
	if err == nil {
		s.committer, err = newCommitter(ctx, db, &s.changed)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	s.writer = groupcommit.Start(s.committer.commit)
	return s, nil
}

func (s *Store) prepare(ctx context.Context) error {
	return prepareAll(ctx, s.db.PrepareContext, map[**sql.Stmt]string{
		&s.statements.stream: selectRecords + "WHERE stream = ? ORDER BY revision",
		&s.statements.last:   selectRecords + "WHERE stream = ? ORDER BY revision DESC LIMIT 1",
		&s.statements.all:    selectRecords + "WHERE position > ? ORDER BY position LIMIT ?",
		&s.statements.head:   "SELECT coalesce(max(position), 0) FROM events",
		&s.statements.newest: selectRecords + "ORDER BY position DESC LIMIT 1",
	})
}

func prepareAll(
	ctx context.Context, prepare func(context.Context, string) (*sql.Stmt, error), queries map[**sql.Stmt]string,
) (err error) {
	for target, query := range queries {
		if *target, err = prepare(ctx, query); err != nil {
			return err
		}
	}
	return nil
}

// Append implements eventstore.Store.
func (s *Store) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	return s.writer.Append(ctx, stream, expected, records...)
}

// AppendMany appends records of any streams, in order, in one commit.
func (s *Store) AppendMany(ctx context.Context, records []eventstore.Record) error {
	// Only a restore writes this much at once. Its scattered index pages would otherwise be spilt and read back many
	// times.
	if err := s.committer.cache(ctx, 100); err != nil {
		return unavailable(err)
	}
	return s.writer.AppendMany(ctx, records)
}

// Changed implements eventstore.Reader.
func (s *Store) Changed() <-chan struct{} { return s.changed.Next() }

// Close implements eventstore.Store.
func (s *Store) Close() error {
	s.writer.Close()
	return errors.Join(s.committer.close(), s.db.Close())
}

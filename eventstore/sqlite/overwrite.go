package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"slices"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/sqlread"
	"linkledger/internal/sqldb"
)

// Rewriting the whole file would hold up every append, takedowns too. So a blank is written over its value, in a row
// that keeps its size. Rows are only ever added at the end and so never move, which leaves no copy elsewhere.
//
// The exception is the table's first page, whose rows move when it fills. secure_delete wipes it then, but a file from
// before that setting still has them there, and is rewritten once if one of them is erased.
const (
	// firstPageRows is more than the rows that fit on a page.
	firstPageRows = 32
	// markWiped records in the file that its first page holds no such copies.
	markWiped = "PRAGMA user_version = 1"
)

// markIfNew marks a file that has no rows yet.
func markIfNew(ctx context.Context, db *sql.DB) error {
	var isNew bool
	const query = "SELECT user_version = 0 AND NOT EXISTS (SELECT 1 FROM events) FROM pragma_user_version"
	if err := db.QueryRowContext(ctx, query).Scan(&isNew); err != nil || !isNew {
		return err
	}
	_, err := db.ExecContext(ctx, markWiped)
	return err
}

// Overwrite implements eventstore.Overwriter. It also empties the write-ahead log.
func (s *Store) Overwrite(ctx context.Context, blankings []eventstore.Blanking) error {
	// Appends wait for each transaction, so they are kept short.
	const rowsAtOnce = 100
	for part := range slices.Chunk(blankings, rowsAtOnce) {
		err := s.committer.whileIdle(func() error {
			return sqldb.InTransaction(ctx, s.db, func(tx *sql.Tx) error { return overwriteRows(ctx, tx, part) })
		})
		if err != nil {
			return sqlread.Unavailable(err)
		}
	}
	wipeErr := s.wipeFirstPage(ctx, blankings)
	return sqlread.Unavailable(errors.Join(wipeErr, sqldb.EmptyWAL(ctx, s.db)))
}

func overwriteRows(ctx context.Context, tx *sql.Tx, blankings []eventstore.Blanking) error {
	for _, blanking := range blankings {
		position := blanking.At.Position.Commit
		var stored []byte
		const read = "SELECT private FROM events WHERE position = ? AND id = ?"
		if err := tx.QueryRowContext(ctx, read, position, blanking.At.EventID[:]).Scan(&stored); err != nil {
			return err
		}
		blanked, err := eventstore.WithBlanks(stored, blanking.Digests)
		if err != nil {
			return err
		}
		padding := bytes.Repeat([]byte(" "), max(0, len(stored)-len(blanked)))
		const write = "UPDATE events SET private = ? WHERE position = ?"
		if _, err := tx.ExecContext(ctx, write, slices.Concat(blanked, padding), position); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) wipeFirstPage(ctx context.Context, blankings []eventstore.Blanking) error {
	wasOnFirstPage := func(b eventstore.Blanking) bool { return b.At.Position.Commit <= firstPageRows }
	if !slices.ContainsFunc(blankings, wasOnFirstPage) {
		return nil
	}
	var isWiped bool
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&isWiped); err != nil || isWiped {
		return err
	}
	return s.committer.whileIdle(func() error {
		_, err := s.db.ExecContext(ctx, "VACUUM;"+markWiped)
		return err
	})
}

// whileIdle runs work between two commits, which would otherwise have to poll for the file's lock.
func (c *committer) whileIdle(work func() error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return work()
}

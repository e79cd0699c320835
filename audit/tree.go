package audit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

// ErrUnavailable means that the tree's database gave no answer, or that the tree is behind the log.
var ErrUnavailable = errors.New("the audit tree is unavailable")

// The column named checkpoint holds the bookmark.
const schema = `
	CREATE TABLE IF NOT EXISTS audit_progress (
		generation TEXT PRIMARY KEY, checkpoint TEXT NOT NULL, size BIGINT NOT NULL, halted TEXT NOT NULL);
	CREATE TABLE IF NOT EXISTS audit_chunks (
		generation TEXT NOT NULL, number BIGINT NOT NULL, start TEXT NOT NULL,
		positions BYTEA NOT NULL, hashes BYTEA NOT NULL, PRIMARY KEY (generation, number));
	CREATE INDEX IF NOT EXISTS audit_chunks_start ON audit_chunks (generation, start);` + indexSchema

// A Tree is the RFC 6962 tree over every event, as a projection. Like any read model it can
// be rebuilt, so it proves nothing by itself: only a signed checkpoint pins it down.
type Tree struct {
	db *sql.DB
	// generation is the log's epoch for the live tree. A draft's has a slash and a random name after that.
	generation string
}

// NewTree gives a log's live tree, without touching the database. OpenTree must have been called on it before its use.
func NewTree(db *sql.DB, epoch domain.Epoch) *Tree { return &Tree{db: db, generation: string(epoch)} }

// OpenTree gives a log's live tree, creating its tables after running lock, which
// must keep other processes out until the transaction ends. It takes over the database handle.
func OpenTree(ctx context.Context, db *sql.DB, lock string, epoch domain.Epoch) (*Tree, error) {
	t := NewTree(db, epoch)
	err := sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, lock+";"+schema)
		return err
	})
	// This is a transaction of its own. The one above locks the indexed tables, and would deadlock with a rebuild
	// that holds the bookmark's row and is about to write to them.
	if err == nil {
		err = sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error { return t.addProgressRow(ctx, tx) })
	}
	if err != nil {
		return nil, errors.Join(unavailable(err), db.Close())
	}
	return t, nil
}

// Close closes the database.
func (t *Tree) Close() error { return t.db.Close() }

// addProgressRow gives a generation that is new a bookmark at the start of the log.
func (t *Tree) addProgressRow(ctx context.Context, tx *sql.Tx) error {
	const insert = "INSERT INTO audit_progress VALUES ($1, '', 0, '') ON CONFLICT DO NOTHING"
	_, err := tx.ExecContext(ctx, insert, t.generation)
	return err
}

func (t *Tree) state(ctx context.Context) (progress eventstore.Progress, size int64, err error) {
	const query = "SELECT checkpoint, size, halted FROM audit_progress WHERE generation = $1"
	var bookmark string
	err = t.db.QueryRowContext(ctx, query, t.generation).Scan(&bookmark, &size, &progress.Halted)
	if err == nil {
		progress.Bookmark, err = eventstore.ParseBookmark(bookmark)
	}
	return progress, size, unavailable(err)
}

// extending gives the tree's size and root, and the position of its last event.
// It fails with ErrPastChanged unless the tree extends last, which is zero if nothing has been signed yet.
func (t *Tree) extending(ctx context.Context, last tlog.Tree) (tlog.Tree, eventstore.Position, error) {
	progress, size, err := t.state(ctx)
	through := progress.Bookmark.Position
	if err != nil {
		return last, through, err
	}
	if size < last.N {
		return last, through, ErrPastChanged
	}
	stored := newChunks(ctx, t.db, t.generation)
	root, err := tlog.TreeHash(size, stored)
	if err != nil || last.N == 0 {
		return tlog.Tree{N: size, Hash: root}, through, err
	}
	// Altered rows could give the old root and the new one separately, so check a proof that joins the two.
	proof, err := tlog.ProveTree(size, last.N, stored)
	if err == nil && tlog.CheckTree(proof, size, root, last.N, last.Hash) != nil {
		err = ErrPastChanged
	}
	return tlog.Tree{N: size, Hash: root}, through, err
}

// Progress gives how far into the log the tree has come.
func (t *Tree) Progress(ctx context.Context) (eventstore.Progress, error) {
	progress, _, err := t.state(ctx)
	return progress, err
}

// Halt records why the tree cannot follow the log.
func (t *Tree) Halt(ctx context.Context, reason string) error {
	_, err := t.db.ExecContext(ctx, "UPDATE audit_progress SET halted = $1 WHERE generation = $2", reason, t.generation)
	return unavailable(err)
}

// Apply adds a leaf for each record, if the tree is still at from.
func (t *Tree) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	return sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error { return t.apply(ctx, tx, from, records) })
}

func (t *Tree) apply(ctx context.Context, tx *sql.Tx, from eventstore.Bookmark, records []eventstore.Record) error {
	to := from
	if len(records) > 0 {
		to = records[len(records)-1].Bookmark()
	}
	var size int64
	const advance = `UPDATE audit_progress SET checkpoint = $1, size = size + $2
		WHERE generation = $3 AND checkpoint = $4 RETURNING size`
	err := tx.QueryRowContext(ctx, advance, to.Text(), len(records), t.generation, from.Text()).Scan(&size)
	if errors.Is(err, sql.ErrNoRows) {
		return eventstore.ErrBookmarkMoved
	}
	if err != nil {
		return err
	}
	stored := newChunks(ctx, tx, t.generation)
	first := size - int64(len(records))
	for i, record := range records {
		leaf, err := leafOf(record)
		if err != nil {
			return err
		}
		hashes, err := tlog.StoredHashesForRecordHash(first+int64(i), leaf, stored)
		if err == nil {
			err = stored.add(first+int64(i), record.Position, hashes)
		}
		if err != nil {
			return err
		}
	}
	if err := stored.save(first, size); err != nil {
		return err
	}
	return t.index(ctx, tx, first, records)
}

// MarkCurrent does nothing, since this model keeps no watermark.
func (*Tree) MarkCurrent(context.Context, eventstore.Bookmark, time.Time) error { return nil }

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

package audit

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ErrUnavailable means that the tree's database gave no answer, or that the tree is behind the log.
var ErrUnavailable = errors.New("the audit tree is unavailable")

const schema = `
	CREATE TABLE IF NOT EXISTS audit_progress (generation TEXT PRIMARY KEY, checkpoint TEXT NOT NULL, size BIGINT NOT NULL, halted TEXT NOT NULL);
	CREATE TABLE IF NOT EXISTS audit_chunks (
		generation TEXT NOT NULL, number BIGINT NOT NULL, start TEXT NOT NULL, positions BYTEA NOT NULL, hashes BYTEA NOT NULL, PRIMARY KEY (generation, number));
	CREATE INDEX IF NOT EXISTS audit_chunks_start ON audit_chunks (generation, start)`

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
	err := t.inTransaction(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, lock+";"+schema); err != nil {
			return err
		}
		return t.begin(ctx, tx)
	})
	if err != nil {
		return nil, errors.Join(unavailable(err), db.Close())
	}
	return t, nil
}

// Close closes the database.
func (t *Tree) Close() error { return t.db.Close() }

func (t *Tree) begin(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(
		ctx, "INSERT INTO audit_progress VALUES ($1, '', 0, '') ON CONFLICT DO NOTHING", t.generation,
	)
	return err
}

func (t *Tree) inTransaction(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := t.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (t *Tree) state(ctx context.Context) (progress eventstore.Progress, size int64, err error) {
	var checkpoint string
	err = t.db.QueryRowContext(ctx, "SELECT checkpoint, size, halted FROM audit_progress WHERE generation = $1", t.generation).
		Scan(&checkpoint, &size, &progress.Halted)
	if err == nil {
		progress.Bookmark, err = eventstore.ParseBookmark(checkpoint)
	}
	return progress, size, unavailable(err)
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
	return t.inTransaction(ctx, func(tx *sql.Tx) error { return t.apply(ctx, tx, from, records) })
}

func (t *Tree) apply(ctx context.Context, tx *sql.Tx, from eventstore.Bookmark, records []eventstore.Record) error {
	to := from
	if len(records) > 0 {
		to = records[len(records)-1].Bookmark()
	}
	var size int64
	err := tx.QueryRowContext(ctx, "UPDATE audit_progress SET checkpoint = $1, size = size + $2 WHERE generation = $3 AND checkpoint = $4 RETURNING size",
		to.Text(), len(records), t.generation, from.Text()).
		Scan(&size)
	if errors.Is(err, sql.ErrNoRows) {
		return eventstore.ErrBookmarkMoved
	} else if err != nil {
		return err
	}
	stored, first := newChunks(ctx, tx, t.generation), size-int64(len(records))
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
	return stored.save(first, size)
}

// A Draft is a second tree, built while the live one goes on serving.
type Draft struct {
	Tree
	live string
}

// NewDraft starts an empty draft, and drops any earlier one.
func (t *Tree) NewDraft(ctx context.Context) (*Draft, error) {
	draft := &Draft{Tree: Tree{db: t.db, generation: t.generation + "/" + rand.Text()}, live: t.generation}
	return draft, t.inTransaction(ctx, func(tx *sql.Tx) error {
		for _, table := range []string{"audit_progress", "audit_chunks"} {
			if _, err := tx.ExecContext(
				ctx, "DELETE FROM "+table+" WHERE generation LIKE $1", t.generation+"/%",
			); err != nil {
				return err
			}
		}
		return draft.begin(ctx, tx)
	})
}

// Finish has nothing to do.
func (*Draft) Finish(context.Context) error { return nil }

// Switch replaces the live tree, in one transaction.
func (d *Draft) Switch(
	ctx context.Context, from eventstore.Bookmark, rest func(context.Context) ([]eventstore.Record, error),
) error {
	return d.inTransaction(ctx, func(tx *sql.Tx) error {
		// Deleting the live row holds back every worker until this commits.
		if _, err := tx.ExecContext(ctx, "DELETE FROM audit_progress WHERE generation = $1", d.live); err != nil {
			return err
		}
		records, err := rest(ctx)
		if err == nil {
			err = d.apply(ctx, tx, from, records)
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, "DELETE FROM audit_chunks WHERE generation = $1", d.live)
		}
		for _, table := range []string{"audit_progress", "audit_chunks"} {
			if err == nil {
				_, err = tx.ExecContext(
					ctx, "UPDATE "+table+" SET generation = $1 WHERE generation = $2", d.live, d.generation,
				)
			}
		}
		return err
	})
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// MarkCurrent does nothing, since this model keeps no watermark.
func (*Tree) MarkCurrent(context.Context, eventstore.Bookmark, time.Time) error { return nil }

// BatchSize is how many records a rebuild applies at once.
func (*Draft) BatchSize() int { return 2000 }

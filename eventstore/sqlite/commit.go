package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
	"linkledger/eventstore/internal/signal"
	"linkledger/eventstore/internal/sqlread"
)

const (
	// cacheMegabytes holds the index of half a million streams, whose pages are written in no order.
	cacheMegabytes        = 16
	restoreCacheMegabytes = 100
)

const insertRecord = `INSERT INTO events (id, stream, revision, type, envelope, data, private)
	VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (stream, revision) DO NOTHING`

// A committer keeps one connection for itself, since SQLite empties a connection's cache whenever another has written.
type committer struct {
	changed *signal.Signal

	mu                                     sync.Mutex
	conn                                   *sql.Conn
	begin, end, rollBack, readFrom, insert *sql.Stmt
}

func newCommitter(ctx context.Context, db *sql.DB, changed *signal.Signal) (*committer, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	c := &committer{changed: changed, conn: conn}
	if err := c.prepare(ctx); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return c, nil
}

func (c *committer) prepare(ctx context.Context) (err error) {
	for statement, query := range map[**sql.Stmt]string{
		&c.begin:    "BEGIN IMMEDIATE",
		&c.end:      "COMMIT",
		&c.rollBack: "ROLLBACK",
		&c.readFrom: sqlread.SelectRecords + "WHERE stream = ? AND revision >= ? ORDER BY revision LIMIT ?",
		&c.insert:   insertRecord,
	} {
		if *statement, err = c.conn.PrepareContext(ctx, query); err != nil {
			return err
		}
	}
	return c.setCacheSize(ctx, cacheMegabytes)
}

func (c *committer) setCacheSize(ctx context.Context, megabytes int) error {
	_, err := c.conn.ExecContext(context.WithoutCancel(ctx), fmt.Sprint("PRAGMA cache_size = ", -1000*megabytes))
	return err
}

func (c *committer) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	// SQLite keeps the file open while a statement is left.
	for _, statement := range []*sql.Stmt{c.begin, c.end, c.rollBack, c.readFrom, c.insert} {
		_ = statement.Close() // It reports only the statement's last failure.
	}
	if err := c.conn.Close(); !errors.Is(err, sql.ErrConnDone) {
		return err
	}
	return nil
}

// commit writes a batch of appends in one transaction. A conflict is one append's outcome, not the batch's.
func (c *committer) commit(ctx context.Context, appends []groupcommit.Append) ([]groupcommit.Outcome, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Watching the context costs a goroutine for each statement, and the only long wait, for the file's lock, has its
	// own limit.
	unwatched := context.WithoutCancel(ctx)
	outcomes := make([]groupcommit.Outcome, len(appends))
	err := ctx.Err()
	if err == nil {
		_, err = c.begin.ExecContext(unwatched)
	}
	wrote := false
	for i := 0; i < len(appends) && err == nil; i++ {
		switch {
		case !appends[i].IsSecond:
			outcomes[i], wrote, err = c.appendOne(unwatched, appends[i].Records)
		case wrote:
			outcomes[i], err = c.insertAll(unwatched, appends[i].Records)
		default:
			outcomes[i].Conflict = true
		}
	}
	if err == nil {
		_, err = c.end.ExecContext(unwatched)
	}
	if err != nil {
		_, _ = c.rollBack.ExecContext(unwatched) // It fails if no transaction is open.
		if failure, ok := errors.AsType[*driver.Error](err); ok && failure.Code() == codes.SQLITE_CONSTRAINT_UNIQUE {
			err = fmt.Errorf("%w: %w", groupcommit.ErrRejected, err)
		}
		return nil, err
	}
	c.changed.Fire()
	return outcomes, nil
}

// appendOne writes an append, or finds that it is a repeat or a conflict.
func (c *committer) appendOne(
	ctx context.Context, records []eventstore.Record,
) (outcome groupcommit.Outcome, wrote bool, err error) {
	expected := records[0].Revision - 1
	// Most appends begin a stream. Trying the insert is a cheaper way than a read to learn that the stream is new.
	if expected == eventstore.NoStream {
		if outcome, err := c.insertAll(ctx, records); err != nil || !outcome.Conflict {
			return outcome, err == nil, err
		}
	}
	// Read the record at the expected revision, and any that are in the places of the new ones.
	stored, err := queryRecords(ctx, c.readFrom, string(records[0].Stream), int64(expected), len(records)+1)
	if err != nil {
		return groupcommit.Outcome{}, false, err
	}
	if expected != eventstore.NoStream {
		if len(stored) == 0 {
			return groupcommit.Outcome{Conflict: true}, false, nil
		}
		stored = stored[1:]
	}
	if len(stored) == 0 {
		outcome, err = c.insertAll(ctx, records)
		return outcome, err == nil && !outcome.Conflict, err
	}
	stored = stored[:min(len(stored), len(records))]
	isRepeat := slices.EqualFunc(stored, records, func(a, b eventstore.Record) bool { return a.ID == b.ID })
	if !isRepeat {
		return groupcommit.Outcome{Conflict: true}, false, nil
	}
	return groupcommit.Outcome{Position: stored[len(stored)-1].Position}, false, nil
}

// insertAll gives a conflict, having written nothing, if the first record's place is taken.
func (c *committer) insertAll(ctx context.Context, records []eventstore.Record) (groupcommit.Outcome, error) {
	var position int64
	for i, r := range records {
		result, err := c.insert.ExecContext(
			ctx, r.ID[:], string(r.Stream), int64(r.Revision), string(r.Type), r.Envelope, r.Data, r.Private,
		)
		if err != nil {
			return groupcommit.Outcome{}, err
		}
		// The driver has both numbers at hand, and cannot fail to give them.
		written, _ := result.RowsAffected()
		if written == 0 && i == 0 {
			return groupcommit.Outcome{Conflict: true}, nil
		}
		if written == 0 {
			return groupcommit.Outcome{}, fmt.Errorf("%w: %w", groupcommit.ErrRejected, eventstore.ErrGap)
		}
		position, _ = result.LastInsertId()
	}
	return groupcommit.Outcome{Position: eventstore.Position{Commit: uint64(position)}}, nil
}

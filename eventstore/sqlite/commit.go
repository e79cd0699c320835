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
)

// A committer keeps one connection for itself, since SQLite empties a connection's cache whenever another has written.
type committer struct {
	changed *signal.Signal

	mu                                 sync.Mutex
	conn                               *sql.Conn
	begin, end, rollBack, tail, insert *sql.Stmt
}

func newCommitter(ctx context.Context, db *sql.DB, changed *signal.Signal) (*committer, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	c := &committer{changed: changed, conn: conn}
	// This holds the index of half a million streams, whose pages are written in no order.
	if err = c.cache(ctx, 16); err == nil {
		err = prepareAll(ctx, conn.PrepareContext, map[**sql.Stmt]string{
			&c.begin:    "BEGIN IMMEDIATE",
			&c.end:      "COMMIT",
			&c.rollBack: "ROLLBACK",
			&c.tail:     selectRecords + "WHERE stream = ? AND revision >= ? ORDER BY revision LIMIT ?",
			&c.insert:   "INSERT INTO events (id, stream, revision, type, envelope, data, private) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (stream, revision) DO NOTHING",
		})
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return c, nil
}

func (c *committer) cache(ctx context.Context, megabytes int) error {
	_, err := c.conn.ExecContext(context.WithoutCancel(ctx), fmt.Sprint("PRAGMA cache_size = ", -1000*megabytes))
	return err
}

func (c *committer) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	// SQLite keeps the file open while a statement is left.
	for _, statement := range []*sql.Stmt{c.begin, c.end, c.rollBack, c.tail, c.insert} {
		_ = statement.Close() // It reports only the statement's last failure.
	}
	if err := c.conn.Close(); !errors.Is(err, sql.ErrConnDone) {
		return err
	}
	return nil
}

// commit writes a batch of appends in one transaction. A conflict is one append's outcome, not the batch's.
func (c *committer) commit(ctx context.Context, appends [][]eventstore.Record) ([]groupcommit.Outcome, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Watching the context costs a goroutine for each statement, and the only long wait, for the file's lock, has its
	// own limit.
	unwatched := context.WithoutCancel(ctx)
	outcomes, err := make([]groupcommit.Outcome, len(appends)), ctx.Err()
	if err == nil {
		_, err = c.begin.ExecContext(unwatched)
	}
	for i := 0; i < len(appends) && err == nil; i++ {
		outcomes[i], err = appendOne(unwatched, c.tail, c.insert, appends[i])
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

func appendOne(ctx context.Context, tail, insert *sql.Stmt, records []eventstore.Record) (groupcommit.Outcome, error) {
	conflict := groupcommit.Outcome{Conflict: true}
	stream, expected := records[0].Stream, records[0].Revision-1
	// The usual append begins a stream, and the index can say whether that is free more cheaply than a read.
	if expected == eventstore.NoStream {
		if outcome, err := insertAll(ctx, insert, records); err != nil || !outcome.Conflict {
			return outcome, err
		}
	}
	stored, err := scan(tail.QueryContext(ctx, string(stream), int64(expected), len(records)+1))
	if err != nil {
		return groupcommit.Outcome{}, err
	}
	if expected != eventstore.NoStream {
		if len(stored) == 0 {
			return conflict, nil
		}
		stored = stored[1:]
	}
	if len(stored) > 0 {
		stored = stored[:min(len(stored), len(records))]
		if !slices.EqualFunc(stored, records, func(a, b eventstore.Record) bool { return a.ID == b.ID }) {
			return conflict, nil
		}
		return groupcommit.Outcome{Position: stored[len(stored)-1].Position}, nil
	}
	return insertAll(ctx, insert, records)
}

// insertAll gives a conflict, having written nothing, if the first record's place is taken.
func insertAll(ctx context.Context, insert *sql.Stmt, records []eventstore.Record) (groupcommit.Outcome, error) {
	var position int64
	for i, r := range records {
		result, err := insert.ExecContext(
			ctx, r.ID[:], string(r.Stream), int64(r.Revision), string(r.Type), r.Envelope, r.Data, r.Private,
		)
		if err != nil {
			return groupcommit.Outcome{}, err
		}
		// The driver has both numbers at hand, and cannot fail to give them.
		if written, _ := result.RowsAffected(); written == 0 && i == 0 {
			return groupcommit.Outcome{Conflict: true}, nil
		} else if written == 0 {
			return groupcommit.Outcome{}, fmt.Errorf("%w: %w", groupcommit.ErrRejected, eventstore.ErrGap)
		}
		position, _ = result.LastInsertId()
	}
	return groupcommit.Outcome{Position: eventstore.Position{Commit: uint64(position)}}, nil
}

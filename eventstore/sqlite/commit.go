package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/groupcommit"
)

// commit writes a batch of appends in one transaction. A conflict is one append's outcome, not the batch's.
func (s *Store) commit(ctx context.Context, appends [][]eventstore.Record) ([]groupcommit.Outcome, error) {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback()
	// Only a restore writes this much at once. Its scattered index pages would otherwise be spilt and read back many times.
	if len(appends) > 2000 {
		if _, err := tx.ExecContext(ctx, "PRAGMA cache_size = -100000"); err != nil {
			return nil, err
		}
	}
	tail, insert := tx.StmtContext(ctx, s.statements.tail), tx.StmtContext(ctx, s.statements.insert)
	// The transaction already ends with ctx; watching it in every statement as well costs a goroutine each.
	ctx = context.WithoutCancel(ctx)
	outcomes := make([]groupcommit.Outcome, len(appends))
	for i, records := range appends {
		if outcomes[i], err = appendOne(ctx, tail, insert, records); err != nil {
			if failure, ok := errors.AsType[*driver.Error](err); ok && failure.Code() == codes.SQLITE_CONSTRAINT_UNIQUE {
				err = fmt.Errorf("%w: %w", groupcommit.ErrRejected, err)
			}
			return nil, err
		}
	}
	if err := tx.Commit(); err != nil {
		return nil, err
	}
	s.changed.Fire()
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
		result, err := insert.ExecContext(ctx, r.ID[:], string(r.Stream), int64(r.Revision), string(r.Type), r.Envelope, r.Data, r.Private)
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

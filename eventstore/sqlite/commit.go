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
	var position int64
	for _, r := range records {
		result, err := insert.ExecContext(ctx, r.ID[:], string(r.Stream), int64(r.Revision), string(r.Type), r.Envelope, r.Data, r.Private)
		if err == nil {
			position, err = result.LastInsertId()
		}
		if err != nil {
			return groupcommit.Outcome{}, err
		}
	}
	return groupcommit.Outcome{Position: eventstore.Position{Commit: uint64(position)}}, nil
}

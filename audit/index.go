package audit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

// The index says which chunks of the tree a search of the log must read. No proof depends on it.
//
// audit_terms lists the chunks in which each type, each actor, each pair of the two and each subject occurs.
// audit_streams has the sharedSubject of each report and sweep, for indexing their later events.
// Clocks differ and can step back, so events are not in order of time. audit_times therefore has two bounds for each
// chunk, in Unix microseconds, which never decrease from one chunk to the next: the latest time in it or before it,
// and the earliest time in it or after it.
const indexSchema = `
	CREATE TABLE IF NOT EXISTS audit_terms (
		generation TEXT NOT NULL, term TEXT NOT NULL, number BIGINT NOT NULL, PRIMARY KEY (generation, term, number));
	CREATE TABLE IF NOT EXISTS audit_streams (
		generation TEXT NOT NULL, stream TEXT NOT NULL, subject TEXT NOT NULL, PRIMARY KEY (generation, stream));
	CREATE TABLE IF NOT EXISTS audit_times (
		generation TEXT NOT NULL, number BIGINT NOT NULL, latest_so_far BIGINT NOT NULL, earliest_ahead BIGINT NOT NULL,
		PRIMARY KEY (generation, number));
	CREATE INDEX IF NOT EXISTS audit_times_latest ON audit_times (generation, latest_so_far, number);
	CREATE INDEX IF NOT EXISTS audit_times_earliest ON audit_times (generation, earliest_ahead, number)`

// layoutTerm is a term of the first chunk. Raise its number when the index would hold other terms for the same log.
// An index without it is not used, and is built again.
const layoutTerm = "layout:2"

// termOf names the events of a type and an actor. Either may be empty, for any.
func termOf(eventType domain.EventType, actor string) string { return string(eventType) + " " + actor }

// A summary is what some events add to the index of one chunk.
type summary struct {
	number           int64
	terms            map[string]bool
	earliest, latest int64
}

// summarise gives a summary for each chunk that records fall in, when the first of them is the leaf at first.
func summarise(first int64, records []eventstore.Record) []summary {
	var summaries []summary
	for i, record := range records {
		leaf := first + int64(i)
		if i == 0 || leaf%chunkLeaves == 0 {
			empty := summary{number: leaf / chunkLeaves, terms: map[string]bool{}, earliest: math.MaxInt64}
			summaries = append(summaries, empty)
		}
		s := &summaries[len(summaries)-1]
		s.terms[termOf(record.Type, "")] = true
		// A damaged event still gets its leaf, so that a checkpoint can show the damage.
		if envelope, err := eventstore.DecodeEnvelope(record); err == nil {
			s.terms[termOf("", envelope.Actor.ID)] = true
			s.terms[termOf(record.Type, envelope.Actor.ID)] = true
			s.earliest = min(s.earliest, envelope.Time.UnixMicro())
			s.latest = max(s.latest, envelope.Time.UnixMicro())
		}
	}
	return summaries
}

// index adds records to the index, when the first of them is the leaf at first.
func (t *Tree) index(ctx context.Context, tx *sql.Tx, first int64, records []eventstore.Record) error {
	summaries := summarise(first, records)
	if len(summaries) == 0 {
		return nil
	}
	if first == 0 {
		summaries[0].terms[layoutTerm] = true
	}
	if err := t.indexSubjects(ctx, tx, first, records, summaries); err != nil {
		return err
	}
	var rows [][]any
	for _, s := range summaries {
		for term := range s.terms {
			rows = append(rows, []any{t.generation, term, s.number})
		}
	}
	if err := insertAll(ctx, tx, "audit_terms", rows, "DO NOTHING"); err != nil {
		return err
	}
	return t.indexTimes(ctx, tx, summaries)
}

func (t *Tree) indexTimes(ctx context.Context, tx *sql.Tx, summaries []summary) error {
	var latest int64
	const last = "SELECT latest_so_far FROM audit_times WHERE generation = $1 ORDER BY number DESC LIMIT 1"
	err := tx.QueryRowContext(ctx, last, t.generation).Scan(&latest)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	for i := len(summaries) - 2; i >= 0; i-- {
		summaries[i].earliest = min(summaries[i].earliest, summaries[i+1].earliest)
	}
	const lower = "UPDATE audit_times SET earliest_ahead = $2 WHERE generation = $1 AND earliest_ahead > $2"
	if _, err := tx.ExecContext(ctx, lower, t.generation, summaries[0].earliest); err != nil {
		return err
	}
	rows := make([][]any, len(summaries))
	for i, s := range summaries {
		latest = max(latest, s.latest)
		rows[i] = []any{t.generation, s.number, latest, s.earliest}
	}
	const raise = "(generation, number) DO UPDATE SET latest_so_far = excluded.latest_so_far"
	return insertAll(ctx, tx, "audit_times", rows, raise)
}

// insertAll inserts rows, many to a statement, since each statement is a round trip to PostgreSQL.
func insertAll(ctx context.Context, tx *sql.Tx, table string, rows [][]any, onConflict string) error {
	const rowsAtOnce = 50
	for part := range slices.Chunk(rows, rowsAtOnce) {
		tuples := make([]string, len(part))
		for i, row := range part {
			placeholders := make([]string, len(row))
			for j := range row {
				placeholders[j] = fmt.Sprint("$", i*len(row)+j+1)
			}
			tuples[i] = "(" + strings.Join(placeholders, ", ") + ")"
		}
		insert := fmt.Sprintf("INSERT INTO %s VALUES %s ON CONFLICT %s", table, strings.Join(tuples, ", "), onConflict)
		if _, err := tx.ExecContext(ctx, insert, slices.Concat(part...)...); err != nil {
			return err
		}
	}
	return nil
}

// hasIndex is the condition that the generation $1 was indexed in today's layout, from its first leaf on.
const hasIndex = "EXISTS (SELECT 1 FROM audit_terms WHERE generation = $1 AND term = '" + layoutTerm + "')"

// Adopt empties a tree that was stored with no index or an older one, and reports whether it did. The log then gives
// the same leaves again. Only a worker calls it, since only a worker can fill the tree.
func (t *Tree) Adopt(ctx context.Context) (emptied bool, err error) {
	err = sqldb.InTransaction(ctx, t.db, func(tx *sql.Tx) error {
		const reset = `UPDATE audit_progress SET checkpoint = '', size = 0, halted = ''
			WHERE generation = $1 AND size > 0 AND NOT ` + hasIndex
		result, err := tx.ExecContext(ctx, reset, t.generation)
		if err != nil {
			return err
		}
		count, err := result.RowsAffected()
		if err != nil || count == 0 {
			return err
		}
		emptied = true
		return deleteLeaves(ctx, tx, t.generation)
	})
	return emptied, unavailable(err)
}

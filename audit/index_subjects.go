package audit

import (
	"context"
	"database/sql"
	"errors"

	"linkledger/eventstore"
)

// A subjectIndexer finds the subjects of one batch of records. It keeps each stream's sharedSubject in audit_streams,
// because a later event of that stream may come in another batch.
type subjectIndexer struct {
	tx         *sql.Tx
	generation string
	shared     map[eventstore.Stream]subject
	// newRows are for audit_streams.
	newRows [][]any
}

func (s *subjectIndexer) subjectsOf(ctx context.Context, record eventstore.Record) ([]subject, error) {
	if !hasSubjects(record.Stream) {
		return nil, nil
	}
	event, err := eventstore.Decode(record)
	if err != nil {
		return nil, nil //nolint:nilerr // A damaged event still gets its leaf, so that a checkpoint can show it.
	}
	if shared := sharedSubject(event.Body); shared != "" {
		s.shared[event.Stream] = shared
		s.newRows = append(s.newRows, []any{s.generation, string(event.Stream), string(shared)})
	}
	return subjectsOf(event, func(stream eventstore.Stream) (subject, error) { return s.lookUp(ctx, stream) })
}

func (s *subjectIndexer) lookUp(ctx context.Context, stream eventstore.Stream) (subject, error) {
	shared, known := s.shared[stream]
	if known {
		return shared, nil
	}
	const query = "SELECT subject FROM audit_streams WHERE generation = $1 AND stream = $2"
	err := s.tx.QueryRowContext(ctx, query, s.generation, string(stream)).Scan(&shared)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return "", err
	}
	s.shared[stream] = shared
	return shared, nil
}

// indexSubjects adds each record's subjects to the summary of its chunk, when the first record is the leaf at first.
func (t *Tree) indexSubjects(
	ctx context.Context, tx *sql.Tx, first int64, records []eventstore.Record, summaries []summary,
) error {
	indexer := subjectIndexer{tx: tx, generation: t.generation, shared: map[eventstore.Stream]subject{}}
	for i, record := range records {
		subjects, err := indexer.subjectsOf(ctx, record)
		if err != nil {
			return err
		}
		chunk := (first+int64(i))/chunkLeaves - summaries[0].number
		for _, about := range subjects {
			summaries[chunk].terms[string(about)] = true
		}
	}
	return insertAll(ctx, tx, "audit_streams", indexer.newRows, "DO NOTHING")
}

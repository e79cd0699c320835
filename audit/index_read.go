package audit

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"time"

	"linkledger/eventstore"
)

// indexPatience is how long a search waits for the index, before it reads the log without it.
const indexPatience = time.Second

// noChunk is after every chunk.
const noChunk = math.MaxInt64

// An indexReader leads one search through the chunks that may hold its events. The zero indexReader skips nothing.
type indexReader struct {
	tree   *Tree
	filter Filter
	// nextWith has each term that a match may have, and the last chunk that it was found in, or -1.
	nextWith map[string]int64
	// next and last are the numbers of the first and the last chunk that are still worth a look.
	next, last int64
	// through is the position at which the index ends.
	through eventstore.Position
}

// readIndex starts a search after a position, for events in the filter's period that have one of the terms, if there
// are any. If the index cannot help, the search still gives the right answer.
func (t *Tree) readIndex(ctx context.Context, filter Filter, terms []string, after eventstore.Position) indexReader {
	if filter == (Filter{}) {
		return indexReader{}
	}
	ctx, cancel := context.WithTimeout(ctx, indexPatience)
	defer cancel()
	r := indexReader{tree: t, filter: filter, nextWith: map[string]int64{}}
	for _, term := range terms {
		r.nextWith[term] = -1
	}
	if err := r.start(ctx, after); err != nil {
		return indexReader{}
	}
	return r
}

func (r *indexReader) start(ctx context.Context, after eventstore.Position) error {
	var bookmark string
	var size int64
	const state = "SELECT checkpoint, size FROM audit_progress WHERE generation = $1 AND " + hasIndex
	if err := r.tree.db.QueryRowContext(ctx, state, r.tree.generation).Scan(&bookmark, &size); err != nil {
		return err
	}
	end, err := eventstore.ParseBookmark(bookmark)
	if err != nil {
		return err
	}
	r.through = end.Position
	r.last = (size - 1) / chunkLeaves
	r.next, err = newChunks(ctx, r.tree.db, r.tree.generation).numberAt(after)
	if err != nil {
		return err
	}
	return r.narrowToPeriod(ctx)
}

func (r *indexReader) narrowToPeriod(ctx context.Context) error {
	const firstQuery = `SELECT number FROM audit_times WHERE generation = $1 AND latest_so_far >= $2
		ORDER BY latest_so_far, number LIMIT 1`
	first, err := r.chunkNumber(ctx, noChunk, firstQuery, r.filter.From.UnixMicro())
	r.next = max(r.next, first)
	if err != nil || r.filter.To.IsZero() {
		return err
	}
	const lastQuery = `SELECT number FROM audit_times WHERE generation = $1 AND earliest_ahead <= $2
		ORDER BY earliest_ahead DESC, number DESC LIMIT 1`
	last, err := r.chunkNumber(ctx, -1, lastQuery, r.filter.To.UnixMicro())
	r.last = min(r.last, last)
	return err
}

// chunkNumber runs a query whose first argument is the generation. It gives ifNone if there is no row.
func (r *indexReader) chunkNumber(ctx context.Context, ifNone int64, query string, args ...any) (int64, error) {
	var number int64
	err := r.tree.db.QueryRowContext(ctx, query, append([]any{r.tree.generation}, args...)...).Scan(&number)
	if errors.Is(err, sql.ErrNoRows) {
		return ifNone, nil
	}
	return number, err
}

// skip passes over events that cannot match. It gives the position to read after, and how many events to read.
func (r *indexReader) skip(ctx context.Context, after eventstore.Position) (eventstore.Position, int) {
	if r.tree == nil {
		return after, scanBatch
	}
	ctx, cancel := context.WithTimeout(ctx, indexPatience)
	defer cancel()
	from, count, err := r.nextChunk(ctx)
	if err != nil {
		*r = indexReader{}
		return after, scanBatch
	}
	if from.Before(after) {
		return after, count
	}
	return from, count
}

// nextChunk gives the position before the next chunk that may hold a match or, after the last, the end of the index.
func (r *indexReader) nextChunk(ctx context.Context) (before eventstore.Position, count int, err error) {
	if r.next <= r.last && len(r.nextWith) > 0 {
		r.next, err = r.nextWithAnyTerm(ctx)
	}
	if err != nil || r.next > r.last {
		return r.through, scanBatch, err
	}
	before, err = newChunks(ctx, r.tree.db, r.tree.generation).positionBefore(r.next)
	r.next++
	return before, chunkLeaves, err
}

// nextWithAnyTerm gives the first chunk, from r.next on, that has one of the terms.
func (r *indexReader) nextWithAnyTerm(ctx context.Context) (int64, error) {
	const query = `SELECT number FROM audit_terms WHERE generation = $1 AND term = $2 AND number >= $3
		ORDER BY number LIMIT 1`
	first := int64(noChunk)
	for term, number := range r.nextWith {
		if number < r.next {
			var err error
			if number, err = r.chunkNumber(ctx, noChunk, query, term, r.next); err != nil {
				return 0, err
			}
			r.nextWith[term] = number
		}
		first = min(first, number)
	}
	return first, nil
}

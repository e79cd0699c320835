// Package groupcommit lets concurrent appends share one durable commit. No append
// waits for others to join it: a batch is whatever queued while the last one was written.
package groupcommit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	maxBatch      = 512
	commitTimeout = 10 * time.Second
)

// An Outcome is the result of one append of a batch: its position, or a conflict.
type Outcome struct {
	Position eventstore.Position
	Conflict bool
}

// ErrRejected is what a Commit wraps when the database refused the batch's
// content. Its appends are then tried one by one, so that only the bad one fails.
var ErrRejected = errors.New("the database rejected the append")

// A Commit writes checked appends, in order, in one transaction, and gives an outcome for each.
type Commit func(ctx context.Context, appends [][]eventstore.Record) ([]Outcome, error)

type request struct {
	records []eventstore.Record
	reply   chan reply
}

type reply struct {
	outcome Outcome
	err     error
}

// A Writer is the one goroutine that commits.
type Writer struct {
	commit  Commit
	queue   chan request
	stop    context.CancelFunc
	stopped chan struct{}
}

// Start begins committing. Close ends it.
func Start(commit Commit) *Writer {
	ctx, stop := context.WithCancel(context.Background())
	w := &Writer{commit: commit, queue: make(chan request), stop: stop, stopped: make(chan struct{})}
	go w.run(ctx)
	return w
}

// Append implements the method of eventstore.Store.
func (w *Writer) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	if err := eventstore.CheckAppend(stream, expected, records); err != nil {
		return eventstore.Position{}, err
	}
	answer := w.submit(ctx, request{records: records, reply: make(chan reply, 1)})
	switch {
	case errors.Is(answer.err, ErrRejected):
		return eventstore.Position{}, answer.err
	case answer.err != nil:
		return eventstore.Position{}, fmt.Errorf("%w: append to %s: %w", eventstore.ErrUnavailable, stream, answer.err)
	case answer.outcome.Conflict:
		return eventstore.Position{}, conflictAt(records[0])
	}
	return answer.outcome.Position, nil
}

func conflictAt(first eventstore.Record) error {
	return fmt.Errorf("append to %s after revision %d: %w", first.Stream, first.Revision-1, eventstore.ErrConflict)
}

func (w *Writer) submit(ctx context.Context, req request) reply {
	if err := ctx.Err(); err != nil {
		return reply{err: err}
	}
	select {
	case w.queue <- req:
	case <-w.stopped:
		return reply{err: errors.New("the store is closed")}
	case <-ctx.Done():
		return reply{err: ctx.Err()}
	}
	select {
	case answer := <-req.reply:
		return answer
	case <-ctx.Done():
		return reply{err: ctx.Err()}
	}
}

// Close stops the writer and waits for it.
func (w *Writer) Close() {
	w.stop()
	<-w.stopped
}

func (w *Writer) run(ctx context.Context) {
	defer close(w.stopped)
	for {
		select {
		case first := <-w.queue:
			w.write(ctx, w.gather(first))
		case <-ctx.Done():
			return
		}
	}
}

func (w *Writer) gather(first request) []request {
	batch := []request{first}
	for len(batch) < maxBatch {
		select {
		case next := <-w.queue:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

func (w *Writer) write(ctx context.Context, batch []request) {
	appends := make([][]eventstore.Record, len(batch))
	for i, req := range batch {
		appends[i] = req.records
	}
	bounded, cancel := context.WithTimeout(ctx, commitTimeout)
	outcomes, err := w.commit(bounded, appends)
	cancel()
	for i, req := range batch {
		switch {
		case err == nil:
			req.reply <- reply{outcome: outcomes[i]}
		case errors.Is(err, ErrRejected) && len(batch) > 1:
			w.write(ctx, batch[i:i+1])
		default:
			req.reply <- reply{err: err}
		}
	}
}

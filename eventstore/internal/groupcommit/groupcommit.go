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

// An Append is checked records of one stream.
type Append struct {
	Records []eventstore.Record
	// IsSecond marks the second of a pair. It is written only if this commit writes the append before it, and if its
	// stream is new. Otherwise, or if the store would rather not try, its outcome is a conflict.
	IsSecond bool
}

// A Commit writes appends, and gives an outcome for each. A pair shares one transaction.
type Commit func(ctx context.Context, appends []Append) ([]Outcome, error)

type request struct {
	// appends holds one, or a pair.
	appends []Append
	reply   chan reply
}

type reply struct {
	outcomes []Outcome
	err      error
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
	outcomes, err := w.appendAll(ctx, Append{Records: records})
	if err != nil {
		return eventstore.Position{}, err
	}
	return outcomes[0].Position, nil
}

// AppendPair implements the method of eventstore.Store.
func (w *Writer) AppendPair(ctx context.Context, first, second eventstore.Record) (eventstore.Position, bool, error) {
	pair := []Append{{Records: []eventstore.Record{first}}, {Records: []eventstore.Record{second}, IsSecond: true}}
	for _, half := range pair {
		if err := eventstore.CheckAppend(half.Records[0].Stream, eventstore.NoStream, half.Records); err != nil {
			return eventstore.Position{}, false, err
		}
	}
	outcomes, err := w.appendAll(ctx, pair...)
	switch {
	case err != nil:
		return eventstore.Position{}, false, err
	case outcomes[1].Conflict:
		return outcomes[0].Position, false, nil
	}
	return outcomes[1].Position, true, nil
}

// appendAll fails unless the first of the appends succeeds.
func (w *Writer) appendAll(ctx context.Context, appends ...Append) ([]Outcome, error) {
	first := appends[0].Records[0]
	answer := w.submit(ctx, request{appends: appends, reply: make(chan reply, 1)})
	switch {
	case errors.Is(answer.err, ErrRejected):
		return nil, answer.err
	case answer.err != nil:
		return nil, fmt.Errorf("%w: append to %s: %w", eventstore.ErrUnavailable, first.Stream, answer.err)
	case answer.outcomes[0].Conflict:
		return nil, conflictAt(first)
	}
	return answer.outcomes, nil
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
	var appends []Append
	for _, req := range batch {
		appends = append(appends, req.appends...)
	}
	bounded, cancel := context.WithTimeout(ctx, commitTimeout)
	outcomes, err := w.commit(bounded, appends)
	cancel()
	for i, req := range batch {
		switch {
		case err == nil:
			req.reply <- reply{outcomes: outcomes[:len(req.appends)]}
			outcomes = outcomes[len(req.appends):]
		case errors.Is(err, ErrRejected) && len(batch) > 1:
			w.write(ctx, batch[i:i+1])
		default:
			req.reply <- reply{err: err}
		}
	}
}

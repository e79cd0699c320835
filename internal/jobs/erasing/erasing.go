// Package erasing finishes erasures, and destroys what each store still holds of them.
//
// Each step follows the log's stream of erasures with a mark of its own, so that a store which is down holds up no
// other. Every step can be repeated, by any worker. A restore or a recovery voids the marks, and all is done again.
package erasing

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/sidetable"
)

const (
	interval = time.Second
	// batchSize is how many events of the stream one pass takes.
	batchSize = 200
	// readTimeout bounds looking for work, and workTimeout doing it. Writing a large file anew takes minutes.
	readTimeout = 10 * time.Second
	workTimeout = time.Hour
	// A pass is followed by a rest of restFactor times its length, since it may have held up a read model.
	restFactor = 4
	maxRest    = 5 * time.Minute
)

// A Step is one thing that is done for every erasure.
type Step struct {
	name string
	// do is given the next events of the stream of erasures, and says how many of them it has dealt with.
	do func(ctx context.Context, events []eventstore.Event) (done int, err error)
}

// Marks say how far each step has come.
type Marks struct {
	Log   eventstore.Reader
	Side  *sidetable.Table
	Epoch domain.Epoch
	// Steps are all that the worker runs. They are waiting as soon as one of them meets an erasure.
	Steps []Step
}

const markPrefix = "erasing/"

// key ends in the epoch, so that a backup leaves it out.
func (m Marks) key(step string) string { return markPrefix + step + "/" + string(m.Epoch) }

// next gives the first revision that a step has not dealt with.
func (m Marks) next(ctx context.Context, step string) (domain.Revision, error) {
	text, err := m.Side.Get(ctx, m.key(step))
	return parseMark(text), err
}

// parseMark gives 0 for a mark that is missing or damaged.
func parseMark(text string) domain.Revision {
	next, _ := strconv.ParseUint(text, 10, 63)
	return domain.Revision(next)
}

// Waiting names the steps that have erasures left to deal with, and counts the events that the slowest has yet to read.
func (m Marks) Waiting(ctx context.Context) (steps []string, events int64, err error) {
	last, found, err := m.Log.ReadLast(ctx, eventstore.ErasureStream)
	if err != nil || !found {
		return nil, 0, err
	}
	const moreThanAllMarks = 1000
	rows, err := m.Side.Between(ctx, markPrefix, markPrefix+"zzz", moreThanAllMarks)
	hasMarks := false
	for _, row := range rows {
		step, isCurrent := strings.CutSuffix(strings.TrimPrefix(row.Key, markPrefix), "/"+string(m.Epoch))
		hasMarks = hasMarks || isCurrent
		if next := parseMark(row.Value); isCurrent && next <= last.Revision {
			steps = append(steps, step)
			events = max(events, int64(last.Revision+1-next))
		}
	}
	if !hasMarks {
		return []string{"a worker"}, int64(last.Revision + 1), err
	}
	return steps, events, err
}

// Run does a step for every erasure, until the context ends.
func (m Marks) Run(ctx context.Context, logger *slog.Logger, step Step) {
	// known spares the side table a read while there is nothing new.
	var known domain.Revision
	jobs.Repeat(ctx, logger, "erasing from "+step.name, interval, func(ctx context.Context) (err error) {
		events, err := m.unread(ctx, step, &known)
		if err != nil || len(events) == 0 {
			return err
		}
		began := time.Now()
		err = m.pass(ctx, step, events)
		select {
		case <-time.After(min(restFactor*time.Since(began), maxRest)):
		case <-ctx.Done():
		}
		return err
	})
}

func (m Marks) unread(ctx context.Context, step Step, known *domain.Revision) ([]eventstore.Event, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	last, found, err := m.Log.ReadLast(ctx, eventstore.ErasureStream)
	if err != nil || !found || last.Revision < *known {
		return nil, err
	}
	// Every mark is stored before any work, or the first step to finish would pass for the last.
	for _, waiting := range append([]Step{step}, m.Steps...) {
		if _, err := m.Side.Swap(ctx, m.key(waiting.name), "", "0"); err != nil {
			return nil, err
		}
	}
	if *known, err = m.next(ctx, step.name); err != nil {
		return nil, err
	}
	records, err := eventstore.ReadPage(ctx, m.Log, eventstore.ErasureStream, *known, batchSize)
	events := make([]eventstore.Event, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		events[i], err = eventstore.Decode(records[i])
	}
	return events, err
}

func (m Marks) pass(ctx context.Context, step Step, events []eventstore.Event) error {
	ctx, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()
	done, err := step.do(ctx, events)
	if done == 0 {
		return err
	}
	next := strconv.FormatInt(int64(events[done-1].Revision+1), 10)
	return errors.Join(err, m.Side.Put(ctx, m.key(step.name), next))
}

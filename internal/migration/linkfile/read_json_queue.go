package linkfile

import (
	"errors"
	"fmt"
)

const maxWaiting = 64

var (
	errNested = errors.New(
		"has a code, destination or state of its own, and also holds links; make each link one flat object",
	)
	errClosedGroup = errors.New(
		"holds links under a name that says they are closed; give each of them a status, and rename it",
	)
	errStatusOrCode = errors.New(
		"has a code, and holds links that have none; if that is an API's status, ignore it with --map code=, or else make each link one flat object",
	)
)

// A queue holds records back, since the keys that follow them may show that what holds them is no mere page.
type queue struct {
	yield   func(record) bool
	waiting []record
	given   int
}

func (q *queue) count() int { return q.given + len(q.waiting) }

func (q *queue) emit(r record) error {
	if q.waiting = append(q.waiting, r); len(q.waiting) < maxWaiting {
		return nil
	}
	// The newer half stays, so that a small object in a long array can always be taken back.
	return q.give(maxWaiting / 2)
}

func (q *queue) flush() error { return q.give(len(q.waiting)) }

func (q *queue) give(n int) error {
	for _, r := range q.waiting[:n] {
		if !q.yield(r) {
			return errStopped
		}
	}
	q.given, q.waiting = q.given+n, append(q.waiting[:0], q.waiting[n:]...)
	return nil
}

// refuseNested puts one refusal in place of the records since start. If it is too late for that, it refuses the file.
func (q *queue) refuseNested(line, start int, why error) error {
	if start < q.given {
		return fmt.Errorf("the object at line %d %w", line, why)
	}
	q.waiting = q.waiting[:start-q.given]
	return q.emit(record{line: line, problem: "it " + why.Error()})
}

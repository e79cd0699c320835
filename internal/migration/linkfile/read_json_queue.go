package linkfile

import (
	"errors"
	"fmt"
	"slices"
)

const maxWaiting = 64

var errStopped = errors.New("the caller wants no more rows")

// A queue holds the latest records back, since a later key can change what they mean. In
// {"data": {"url": "…"}, "banned": true}, the link has been read before the ban is seen.
type queue struct {
	yield   func(record) bool
	waiting []record
	yielded int
}

// count gives the number of records so far.
func (q *queue) count() int { return q.yielded + len(q.waiting) }

func (q *queue) push(r record) error {
	q.waiting = append(q.waiting, r)
	if len(q.waiting) < maxWaiting {
		return nil
	}
	// The newer half stays, so that a small object in a long array can always be taken back.
	return q.yieldOldest(maxWaiting / 2)
}

func (q *queue) flush() error { return q.yieldOldest(len(q.waiting)) }

func (q *queue) yieldOldest(n int) error {
	for _, r := range q.waiting[:n] {
		if !q.yield(r) {
			return errStopped
		}
	}
	q.yielded += n
	q.waiting = slices.Delete(q.waiting, 0, n)
	return nil
}

// refuseObject puts one refusal in place of an object's records, which began when count was start.
// If some have already been yielded, it refuses the whole file.
func (q *queue) refuseObject(line, start int, why string) error {
	if start < q.yielded {
		return fmt.Errorf("the object at line %d %s", line, why)
	}
	q.waiting = q.waiting[:start-q.yielded]
	return q.push(record{line: line, problem: "it " + why})
}

package commands

import (
	"slices"
	"sync"

	"linkledger/domain"
)

// visitQueues has the visits that wait for each link's next batch. A link has an entry while its queue is being served.
type visitQueues struct {
	mu     sync.Mutex
	byLink map[domain.Code][]*waitingVisit
}

type waitingVisit struct {
	// claimed and left are guarded by the queues' lock. At most one of them is ever set.
	claimed, left bool

	// done is closed once the fields below are set.
	done  chan struct{}
	link  domain.Link
	taken bool
	err   error
}

// join adds a visit to a link's queue, and reports whether the queue is new and needs someone to serve it.
func (q *visitQueues) join(code domain.Code) (visit *waitingVisit, isFirst bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	visit = &waitingVisit{done: make(chan struct{})}
	waiting, isServed := q.byLink[code]
	q.byLink[code] = append(waiting, visit)
	return visit, !isServed
}

// leave gives up a visit, and reports whether that was in time to keep it out of a batch.
func (q *visitQueues) leave(visit *waitingVisit) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	visit.left = !visit.claimed
	return visit.left
}

// claim takes all of a link's waiting visits for a batch, oldest first.
func (q *visitQueues) claim(code domain.Code) []*waitingVisit {
	q.mu.Lock()
	defer q.mu.Unlock()
	batch := slices.DeleteFunc(q.byLink[code], func(visit *waitingVisit) bool { return visit.left })
	q.byLink[code] = nil
	for _, visit := range batch {
		visit.claimed = true
	}
	return batch
}

// closeIfEmpty ends a link's queue, unless a visit is waiting.
func (q *visitQueues) closeIfEmpty(code domain.Code) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.byLink[code]) > 0 {
		return false
	}
	delete(q.byLink, code)
	return true
}

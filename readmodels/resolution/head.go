package resolution

import (
	"context"
	"sync"
	"sync/atomic"

	"linkledger/eventstore"
)

// A headReader shares reads of the log's head. A caller never gets one that began before
// it asked: those who arrive during a read share the next.
type headReader struct {
	log   Log
	count atomic.Uint64

	mu sync.Mutex
	// next is the read that has been asked for but has not begun, if there is one.
	next    *headRead
	reading bool
}

type headRead struct {
	done chan struct{}
	head eventstore.Position
	err  error
}

func (h *headReader) read(ctx context.Context) (eventstore.Position, error) {
	h.mu.Lock()
	if h.next == nil {
		h.next = &headRead{done: make(chan struct{})}
	}
	mine := h.next
	if !h.reading {
		h.reading = true
		go h.serve(context.WithoutCancel(ctx))
	}
	h.mu.Unlock()
	select {
	case <-mine.done:
		return mine.head, mine.err
	case <-ctx.Done():
		return eventstore.Position{}, ctx.Err()
	}
}

// serve reads for as long as someone is waiting.
func (h *headReader) serve(ctx context.Context) {
	for {
		h.mu.Lock()
		current := h.next
		h.next = nil
		h.reading = current != nil
		h.mu.Unlock()
		if current == nil {
			return
		}
		bounded, cancel := context.WithTimeout(ctx, readTimeout)
		h.count.Add(1)
		current.head, current.err = h.log.Head(bounded)
		cancel()
		close(current.done)
	}
}

package eventstore

import (
	"context"
	"fmt"
	"sync"
)

// StreamLocks has a lock for each stream, within one process. Waiters get it in order of arrival.
// The zero value is ready to use, and a stream that nobody holds takes no memory.
type StreamLocks struct {
	mu    sync.Mutex
	locks map[Stream]*streamLock
}

type streamLock struct {
	held chan struct{}
	// users counts the holder and the waiters.
	users int
}

// Lock waits for a stream's lock, and reports whether someone else was ahead. It fails if the context ends first.
func (l *StreamLocks) Lock(ctx context.Context, stream Stream) (unlock func(), waited bool, err error) {
	lock, waited := l.join(stream)
	select {
	case lock.held <- struct{}{}:
		return func() {
			<-lock.held
			l.leave(stream, lock)
		}, waited, nil
	case <-ctx.Done():
		l.leave(stream, lock)
		return nil, waited, fmt.Errorf("%w: %w", ErrUnavailable, ctx.Err())
	}
}

func (l *StreamLocks) join(stream Stream) (lock *streamLock, inUse bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.locks == nil {
		l.locks = map[Stream]*streamLock{}
	}
	lock, inUse = l.locks[stream]
	if !inUse {
		lock = &streamLock{held: make(chan struct{}, 1)}
		l.locks[stream] = lock
	}
	lock.users++
	return lock, inUse
}

func (l *StreamLocks) leave(stream Stream, lock *streamLock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lock.users--
	if lock.users == 0 {
		delete(l.locks, stream)
	}
}

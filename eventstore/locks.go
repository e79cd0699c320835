package eventstore

import (
	"context"
	"fmt"
	"sync"
)

// Locks has a lock for each key, such as a stream, within one process. Waiters get it in order of arrival.
// The zero value is ready to use, and a key that nobody holds takes no memory.
type Locks[Key comparable] struct {
	mu    sync.Mutex
	locks map[Key]*keyLock
}

type keyLock struct {
	held chan struct{}
	// users counts the holder and the waiters.
	users int
}

// Lock waits for a key's lock, and reports whether someone else was ahead. It fails if the context ends first.
func (l *Locks[Key]) Lock(ctx context.Context, key Key) (unlock func(), waited bool, err error) {
	lock, waited := l.join(key)
	select {
	case lock.held <- struct{}{}:
		return func() {
			<-lock.held
			l.leave(key, lock)
		}, waited, nil
	case <-ctx.Done():
		l.leave(key, lock)
		return nil, waited, fmt.Errorf("%w: %w", ErrUnavailable, ctx.Err())
	}
}

func (l *Locks[Key]) join(key Key) (lock *keyLock, inUse bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.locks == nil {
		l.locks = map[Key]*keyLock{}
	}
	lock, inUse = l.locks[key]
	if !inUse {
		lock = &keyLock{held: make(chan struct{}, 1)}
		l.locks[key] = lock
	}
	lock.users++
	return lock, inUse
}

func (l *Locks[Key]) leave(key Key, lock *keyLock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lock.users--
	if lock.users == 0 {
		delete(l.locks, key)
	}
}

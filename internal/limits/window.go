package limits

import (
	"sync"
	"time"
)

// A window is what this process knows of one subject's count. Its methods give how long the subject
// must wait, which is zero if it may go on.
type window struct {
	mu    sync.Mutex
	count int
	ends  time.Time
	// over is set by the first refusal: using the whole allowance is not yet going over it.
	over bool
}

// take counts one, if there is room.
func (w *window) take(rate Rate) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	if !now.Before(w.ends) {
		w.count, w.ends, w.over = 0, now.Add(rate.Window), false
	}
	if w.count >= rate.Count {
		w.over = true
		return w.ends.Sub(now)
	}
	w.count++
	return 0
}

// learn takes in the count of all processes. It never lowers the count, since Redis may have lost some.
func (w *window) learn(rate Rate, count int, left time.Duration) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.count = max(w.count, count)
	// A later end binds only if Redis itself has no room: otherwise it would stretch a window that Redis lost.
	if ends := time.Now().Add(left); ends.Before(w.ends) || count >= rate.Count {
		w.ends = ends
	}
	if count <= rate.Count {
		return 0
	}
	w.over = true
	return left
}

// wait counts nothing.
func (w *window) wait() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.over {
		return 0
	}
	return max(time.Until(w.ends), 0)
}

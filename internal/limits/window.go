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

func (w *window) giveBack() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.count = max(w.count-1, 0)
}

// merge takes in the count of all processes. It never lowers the count, since Redis may have lost some.
func (w *window) merge(rate Rate, count int, left time.Duration) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.count = max(w.count, count)
	// If Redis lost its count and began again, its window ends later than ours. Take a later end only when Redis has
	// no room either, or the subject would wait longer than one window.
	ends := time.Now().Add(left)
	if ends.Before(w.ends) || count >= rate.Count {
		w.ends = ends
	}
	if count <= rate.Count {
		return 0
	}
	w.over = true
	return left
}

// wait gives what is left of the wait after a refusal. It counts nothing.
func (w *window) wait() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.over {
		return 0
	}
	return max(time.Until(w.ends), 0)
}

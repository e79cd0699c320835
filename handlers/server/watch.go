package server

import (
	"context"
	"errors"
	"os"
	"time"
)

// A watch reads ahead on a connection while a visit waits, to learn whether the visitor has left.
type watch struct {
	visit  context.Context
	cancel context.CancelFunc
	ended  chan struct{}
}

// Context implements redirect.Client.
func (c *fastConn) Context() context.Context {
	if c.watch != nil {
		return c.watch.visit
	}
	w := &watch{ended: make(chan struct{})}
	w.visit, w.cancel = context.WithCancel(context.Background())
	c.watch = w
	// The deadline in force is for the request's arrival, and may be about to pass.
	_ = c.SetReadDeadline(time.Time{})
	go func() {
		defer close(w.ended)
		if _, err := c.in.Peek(1); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			w.cancel()
		}
	}()
	return w.visit
}

func (c *fastConn) stopWatching() {
	if c.watch == nil {
		return
	}
	_ = c.SetReadDeadline(longAgo) // It fails only on a closed socket, which has ended the read too.
	<-c.watch.ended
	c.watch.cancel()
	c.watch = nil
	c.deadlinesSet = time.Time{}
}

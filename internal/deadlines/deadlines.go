// Package deadlines keeps a connection's deadlines away from its socket until they are near. An HTTP
// server moves them five times in each request, and moving the socket's own timers costs more than finding a link.
package deadlines

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// A Listener accepts connections whose deadlines are exact, as long as Sweep runs.
type Listener struct {
	*net.TCPListener
	every time.Duration
	// horizon is the time before which a deadline goes straight to the socket. It is two sweeps ahead.
	horizon atomic.Pointer[time.Time]

	mu   sync.Mutex
	open map[*conn]struct{}
}

// Wrap makes a Listener that sweeps at the given interval. Only deadlines that are over twice that far off save
// anything.
func Wrap(listener *net.TCPListener, every time.Duration) *Listener {
	l := &Listener{TCPListener: listener, every: every, open: map[*conn]struct{}{}}
	l.sweep()
	return l
}

// Accept implements net.Listener.
func (l *Listener) Accept() (net.Conn, error) {
	socket, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	c := &conn{
		TCPConn:  socket,
		listener: l,
		read:     deadline{set: socket.SetReadDeadline},
		write:    deadline{set: socket.SetWriteDeadline},
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[c] = struct{}{}
	return c, nil
}

// Sweep hands deadlines to their sockets as they draw near, until the context ends.
func (l *Listener) Sweep(ctx context.Context) {
	ticker := time.NewTicker(l.every)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			l.sweep()
		case <-ctx.Done():
			return
		}
	}
}

func (l *Listener) sweep() {
	l.horizon.Store(new(time.Now().Add(2 * l.every)))
	l.mu.Lock()
	defer l.mu.Unlock()
	for c := range l.open {
		c.review()
	}
}

func (l *Listener) forget(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.open, c)
}

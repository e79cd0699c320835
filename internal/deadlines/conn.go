package deadlines

import (
	"errors"
	"net"
	"sync"
	"time"
)

type conn struct {
	*net.TCPConn
	listener *Listener

	mu          sync.Mutex
	read, write deadline
}

type deadline struct {
	at time.Time
	// given is what the socket has: at, or the zero time while that is far off.
	given time.Time
	set   func(time.Time) error
}

func (d *deadline) apply(horizon *time.Time) error {
	var near time.Time
	if !d.at.IsZero() && d.at.Before(*horizon) {
		near = d.at
	}
	if near.Equal(d.given) {
		return nil
	}
	d.given = near
	return d.set(near)
}

func (c *conn) move(d *deadline, to time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	d.at = to
	return d.apply(c.listener.horizon.Load())
}

func (c *conn) review() {
	c.mu.Lock()
	defer c.mu.Unlock()
	horizon := c.listener.horizon.Load()
	_, _ = c.read.apply(horizon), c.write.apply(horizon) // They fail only if the connection is closed.
}

func (c *conn) SetReadDeadline(to time.Time) error { return c.move(&c.read, to) }

func (c *conn) SetWriteDeadline(to time.Time) error { return c.move(&c.write, to) }

func (c *conn) SetDeadline(to time.Time) error {
	return errors.Join(c.SetReadDeadline(to), c.SetWriteDeadline(to))
}

func (c *conn) Close() error {
	c.listener.forget(c)
	return c.TCPConn.Close()
}

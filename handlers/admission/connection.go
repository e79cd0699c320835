package admission

import (
	"context"
	"net"
	"net/netip"
	"sync/atomic"
	"time"
)

// How long a connection is safe from being closed to make room, after each step of a request.
const (
	graceAfterAccept  = 500 * time.Millisecond
	graceAfterHeaders = 3 * time.Second
	// graceWithTurn is longer than any request. The lanes bound how many connections have it.
	graceWithTurn = time.Hour
	// graceAfterAnswer lets the end of the answer leave its buffer.
	graceAfterAnswer = 100 * time.Millisecond
)

// A Connection is one socket's place among the Connections.
type Connection struct {
	// Address is that of the socket's other end.
	Address netip.Addr

	table     *Connections
	socket    net.Conn
	peer      netip.Prefix
	graceEnds atomic.Int64
	// answered means that its client is not waiting for anything, and loses least if it is closed.
	answered atomic.Bool
}

// BeginRequest is called once a request's headers are in. It reports whether the connection may be kept alive.
func (c *Connection) BeginRequest() (keepAlive bool) {
	c.keepFor(graceAfterHeaders)
	c.answered.Store(false)
	return !c.table.clientWaits.Load()
}

// EndRequest is called once the request has its answer.
func (c *Connection) EndRequest() {
	c.keepFor(graceAfterAnswer)
	c.answered.Store(true)
}

// Close closes the socket, and frees its place. It can be repeated.
func (c *Connection) Close() {
	c.table.forget(c)
	_ = c.socket.Close() // It fails only if it is closed already.
}

func (c *Connection) keepFor(grace time.Duration) {
	if c != nil {
		c.graceEnds.Store(c.table.now() + int64(grace))
	}
}

type connectionContextKey struct{}

// WithConnection gives the context for a connection's requests, by which the Gate protects one that has a turn.
func WithConnection(ctx context.Context, c *Connection) context.Context {
	return context.WithValue(ctx, connectionContextKey{}, c)
}

// connectionOf gives nil for a request that came through no table.
func connectionOf(ctx context.Context) *Connection {
	found, _ := ctx.Value(connectionContextKey{}).(*Connection)
	return found
}

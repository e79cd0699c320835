package admission

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"

	"linkledger/domain"
)

// sampleSize is how many connections are compared to choose one to close. Looking at all would slow down accepting.
const sampleSize = 32

// LimitConnections makes a server keep at most that many connections. It never leaves a new client waiting: it makes
// room by closing a connection of the address that has the most, and one that has gone long without a request.
// A connection whose request has been given a turn is not closed.
func LimitConnections(server *http.Server, limit int) {
	table := &connections{limit: limit, open: map[net.Conn]*connection{}, byPeer: map[netip.Prefix]int{}}
	server.ConnContext = table.accept
	server.ConnState = func(socket net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			table.forget(socket)
		}
	}
	handler := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		connectionOf(r.Context()).touch()
		handler.ServeHTTP(w, r)
	})
}

type connections struct {
	limit int
	// accepted counts connections, and serves as a clock that costs a request almost nothing to read.
	accepted atomic.Uint64

	mu     sync.Mutex
	open   map[net.Conn]*connection
	byPeer map[netip.Prefix]int
}

// A connection is what the table knows of one. Its methods do nothing if it is nil, as on a server with no limit.
type connection struct {
	socket net.Conn
	peer   netip.Prefix
	clock  *atomic.Uint64

	lastUsed atomic.Uint64
	working  atomic.Bool
}

type connectionContextKey struct{}

func connectionOf(ctx context.Context) *connection {
	found, _ := ctx.Value(connectionContextKey{}).(*connection)
	return found
}

func (c *connection) touch() {
	if c != nil {
		c.lastUsed.Store(c.clock.Load())
	}
}

func (c *connection) beginWork() {
	if c != nil {
		c.working.Store(true)
	}
}

func (c *connection) endWork() {
	if c != nil {
		c.touch() // The end of its answer may still be in a buffer.
		c.working.Store(false)
	}
}

// accept runs before the server takes its next connection, so the limit is never passed by more than one.
func (t *connections) accept(ctx context.Context, socket net.Conn) context.Context {
	address, _ := netip.ParseAddrPort(socket.RemoteAddr().String())
	added := &connection{socket: socket, peer: domain.NetworkOf(address.Addr()), clock: &t.accepted}
	added.lastUsed.Store(t.accepted.Add(1))
	if surplus := t.add(added); surplus != nil {
		t.forget(surplus.socket)
		surplus.socket.Close()
	}
	return context.WithValue(ctx, connectionContextKey{}, added)
}

// add gives the connection to close, if there are now too many. That is the new one if all others are working.
func (t *connections) add(added *connection) (surplus *connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open[added.socket] = added
	t.byPeer[added.peer]++
	if len(t.open) <= t.limit {
		return nil
	}
	surplus = added
	compared := 0
	// A map is ranged over from a random place.
	for _, candidate := range t.open {
		if candidate.working.Load() {
			continue
		}
		if t.goesBefore(candidate, surplus) {
			surplus = candidate
		}
		compared++
		if compared == sampleSize {
			break
		}
	}
	return surplus
}

func (t *connections) goesBefore(a, b *connection) bool {
	if t.byPeer[a.peer] != t.byPeer[b.peer] {
		return t.byPeer[a.peer] > t.byPeer[b.peer]
	}
	return a.lastUsed.Load() < b.lastUsed.Load()
}

func (t *connections) forget(socket net.Conn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	closed := t.open[socket]
	if closed == nil {
		return
	}
	delete(t.open, socket)
	t.byPeer[closed.peer]--
	if t.byPeer[closed.peer] == 0 {
		delete(t.byPeer, closed.peer)
	}
}

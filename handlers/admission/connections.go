package admission

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/domain"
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

const (
	// sampleSize is how many connections are compared to choose one. Looking at all would slow down accepting.
	sampleSize = 32
	// roomPoll is how often a full table is searched again.
	roomPoll = 5 * time.Millisecond
)

// LimitConnections makes a server keep at most that many connections. To make room for a new client it closes one that
// is idle or stalled, of the address that has the most. If there is none, new clients wait until there is. Meanwhile
// no request keeps its connection alive, or a client that never pauses could hold every connection for good.
func LimitConnections(server *http.Server, limit int) {
	table := &connections{
		limit:  limit,
		began:  time.Now(),
		open:   map[net.Conn]*connection{},
		byPeer: map[netip.Prefix]int{},
	}
	server.RegisterOnShutdown(func() { table.shuttingDown.Store(true) })
	server.ConnContext = table.accept
	server.ConnState = func(socket net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			table.forget(socket)
		}
	}
	handler := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := connectionOf(r.Context())
		c.keepFor(graceAfterHeaders)
		c.answered.Store(false)
		if table.clientWaits.Load() {
			w.Header().Set("Connection", "close")
		}
		handler.ServeHTTP(w, r)
		c.keepFor(graceAfterAnswer)
		c.answered.Store(true)
	})
}

type connections struct {
	limit        int
	began        time.Time
	shuttingDown atomic.Bool
	// clientWaits means that the table is full, and that no connection can be closed yet for a new client.
	clientWaits atomic.Bool

	mu     sync.Mutex
	open   map[net.Conn]*connection
	byPeer map[netip.Prefix]int
}

// now counts from the table's start, so that a time fits in an atomic integer.
func (t *connections) now() int64 { return int64(time.Since(t.began)) }

type connection struct {
	table     *connections
	socket    net.Conn
	peer      netip.Prefix
	graceEnds atomic.Int64
	// answered means that its client is not waiting for anything, and loses least if it is closed.
	answered atomic.Bool
}

type connectionContextKey struct{}

// connectionOf gives nil on a server with no limit.
func connectionOf(ctx context.Context) *connection {
	found, _ := ctx.Value(connectionContextKey{}).(*connection)
	return found
}

func (c *connection) keepFor(grace time.Duration) {
	if c != nil {
		c.graceEnds.Store(c.table.now() + int64(grace))
	}
}

// accept runs before the server takes its next connection, so the limit is never passed by more than one.
func (t *connections) accept(ctx context.Context, socket net.Conn) context.Context {
	t.makeRoom()
	address, _ := netip.ParseAddrPort(socket.RemoteAddr().String())
	added := &connection{table: t, socket: socket, peer: domain.NetworkOf(address.Addr())}
	added.keepFor(graceAfterAccept)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open[socket] = added
	t.byPeer[added.peer]++
	return context.WithValue(ctx, connectionContextKey{}, added)
}

func (t *connections) makeRoom() {
	defer t.clientWaits.Store(false)
	for t.isFull() && !t.shuttingDown.Load() {
		if unused := t.chooseUnused(); unused != nil {
			t.forget(unused.socket)
			_ = unused.socket.Close() // It fails only if it is closed already.
		} else {
			t.clientWaits.Store(true)
			time.Sleep(roomPoll)
		}
	}
}

func (t *connections) isFull() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) >= t.limit
}

// chooseUnused gives a connection whose grace has ended, or nil.
func (t *connections) chooseUnused() (chosen *connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	compared := 0
	// A map is ranged over from a random place.
	for _, candidate := range t.open {
		if candidate.graceEnds.Load() > now {
			continue
		}
		if chosen == nil || t.goesBefore(candidate, chosen) {
			chosen = candidate
		}
		compared++
		if compared == sampleSize {
			break
		}
	}
	return chosen
}

func (t *connections) goesBefore(a, b *connection) bool {
	if t.byPeer[a.peer] != t.byPeer[b.peer] {
		return t.byPeer[a.peer] > t.byPeer[b.peer]
	}
	if a.answered.Load() != b.answered.Load() {
		return a.answered.Load()
	}
	return a.graceEnds.Load() < b.graceEnds.Load()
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
